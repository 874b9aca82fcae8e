-- The user's tables as the release loaded them.
CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20));
CREATE TABLE goods (id INT PRIMARY KEY, brand_id INT, seller INT, title VARCHAR(20), size VARCHAR(9), sales INT,
  FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE SET NULL);
CREATE TABLE orders (id INT PRIMARY KEY, total INT);
CREATE TABLE reviews (id VARCHAR(9) PRIMARY KEY, stars INT);
CREATE TABLE places (id INT PRIMARY KEY, zip INT(5) ZEROFILL, name VARBINARY(20));
CREATE TABLE visits (id INT PRIMARY KEY, seconds INT);

INSERT INTO brands VALUES (1, 'Acme'), (2, '青竹'), (3, 'Gone');
INSERT INTO goods VALUES (1, 1, 1, 'kettle', '1', 0), (2, 2, 1, 'cup', '2', 0), (3, 3, 1, 'lamp', '3', 0),
  (4, 1, 1, 'desk', '4', 0), (5, 1, 1, 'chair', '5', 0), (6, 1, 1, 'rug', 'large', 0), (7, 1, 1, 'pen', '7', 0);
INSERT INTO orders VALUES (1, 10), (2, 20), (3, 30), (4, 40), (5, 50), (6, 60), (7, 70), (8, 80), (9, 90), (10, 100),
  (11, 110), (12, 120), (13, 130), (14, 140), (15, 150), (16, 160), (17, 170), (18, 180), (19, 190), (20, 200);
INSERT INTO reviews VALUES ('a', 1), ('b', 2), ('c', 3), ('d', 4), ('e', 5), ('f', 1), ('g', 2), ('h', 3), ('i', 4),
  ('j', 5), ('k', 1), ('l', 2);
INSERT INTO places VALUES (1, 1067, 'green tea'), (2, 80331, 'München');
INSERT INTO visits VALUES (1, 1700000000);
