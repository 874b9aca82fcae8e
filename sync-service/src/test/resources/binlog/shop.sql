-- shop.binlog is the second binlog file of a new MySQL 8.4, on its defaults, that has run this script.
CREATE DATABASE shop;
USE shop;
CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20), fans INT);
CREATE TABLE goods (id BIGINT UNSIGNED PRIMARY KEY, seller VARCHAR(10), brand INT, title TEXT, sales INT, unused INT,
  details JSON, FOREIGN KEY (brand) REFERENCES brands (id) ON DELETE SET NULL);
CREATE TABLE cells (a MEDIUMINT, b DECIMAL(12,3), c DOUBLE, d BIT(10), e YEAR, f DATE, g DATETIME(6), h TIMESTAMP(3) NULL,
  i TIME(3), j ENUM('x','y'), k SET('x','y'), l CHAR(100), m BINARY(4), n VARCHAR(5) CHARSET latin1);
SET NAMES utf8mb4, time_zone = '+08:00', sql_mode = '', binlog_rows_query_log_events = ON;
FLUSH BINARY LOGS;

INSERT INTO cells VALUES
  (-8388608, -0.01, 1e300, 770, 2155, '0000-00-00', '2031-04-05 06:07:08.000123', '2031-04-05 06:07:08.5',
   '-01:02:03.004', 'y', 'x,y', '耳机', X'FF', 'é'),
  (NULL, 123456789.001, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'e');
INSERT INTO brands VALUES (7, 'acme', 0), (8, 'other', 0);
INSERT INTO goods VALUES (1, 'ann', 7, 'kettle', 0, 0, '{"size": 1}'), (18446744073709551615, NULL, 8, 'lamp', 0, 0, NULL);
UPDATE goods SET title = 'pot' WHERE id = 1;
UPDATE goods SET unused = 1 WHERE id = 1;
UPDATE goods SET sales = 1 WHERE id = 1;
UPDATE goods SET sales = 2, title = 'pan' WHERE id = 1;
UPDATE goods SET seller = 'bob' WHERE id = 1;
UPDATE goods SET id = 2 WHERE id = 1;
DELETE FROM goods WHERE id > 2;
UPDATE brands SET name = 'apex' WHERE id = 7;
UPDATE brands SET fans = 1 WHERE id = 7;
DELETE FROM brands WHERE id = 8;

SET binlog_row_value_options = PARTIAL_JSON;
UPDATE goods SET details = JSON_SET(details, '$.size', 2);
SET binlog_transaction_compression = ON;
UPDATE goods SET title = REPEAT('zip', 99);
SET binlog_transaction_compression = OFF, binlog_row_image = MINIMAL;
UPDATE goods SET title = 'minimal';
FLUSH BINARY LOGS;
