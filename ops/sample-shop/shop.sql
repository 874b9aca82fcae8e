-- The sample shop: 5,000 goods with brands, variants and tags. Run it in an empty database.
SET NAMES utf8mb4;

CREATE TABLE brands (
  id      INT PRIMARY KEY,
  name    VARCHAR(64) NOT NULL,
  country CHAR(2) NOT NULL
);

CREATE TABLE goods (
  id         BIGINT PRIMARY KEY AUTO_INCREMENT,
  title      VARCHAR(255) NOT NULL,
  category   VARCHAR(32) NOT NULL,
  price      DECIMAL(10, 2) NOT NULL,
  list_price DECIMAL(10, 2) NOT NULL,
  sales      INT NOT NULL DEFAULT 0,
  status     ENUM('listed', 'withdrawn') NOT NULL DEFAULT 'listed',
  brand_id   INT NULL,
  shelf_note VARCHAR(64) NULL,
  updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
  FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE SET NULL
);

CREATE TABLE skus (
  id       BIGINT PRIMARY KEY AUTO_INCREMENT,
  goods_id BIGINT NOT NULL,
  colour   VARCHAR(16) NOT NULL,
  stock    INT NOT NULL,
  FOREIGN KEY (goods_id) REFERENCES goods (id) ON DELETE CASCADE
);

CREATE TABLE tags (
  id   INT PRIMARY KEY,
  name VARCHAR(32) NOT NULL
);

CREATE TABLE goods_tags (
  goods_id BIGINT NOT NULL,
  tag_id   INT NOT NULL,
  PRIMARY KEY (goods_id, tag_id),
  FOREIGN KEY (goods_id) REFERENCES goods (id) ON DELETE CASCADE,
  FOREIGN KEY (tag_id) REFERENCES tags (id) ON DELETE CASCADE
);

INSERT INTO brands VALUES
  (1, 'Northpine', 'SE'), (2, 'Kestrel', 'GB'), (3, '青竹', 'CN'), (4, 'Hoshi', 'JP'),
  (5, 'Tidewater', 'US'), (6, 'Falke & Sohn', 'DE'), (7, 'Lumière', 'FR');

INSERT INTO tags VALUES (1, 'new'), (2, 'gift'), (3, 'recycled'), (4, 'bestseller'), (5, 'clearance');

INSERT INTO goods (id, title, category, price, list_price, sales, brand_id)
WITH RECURSIVE hundred (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM hundred WHERE n < 99),
  numbered AS (SELECT a.n * 100 + b.n + 1 AS id, CRC32(a.n * 100 + b.n) AS r FROM hundred a, hundred b WHERE a.n < 50)
SELECT id,
       CONCAT_WS(' ',
         ELT(1 + r DIV 8 % 7, 'Compact', 'Classic', 'Travel', 'Everyday', 'Studio', 'Lightweight', 'Rugged'),
         ELT(1 + r % 8, 'headphones', 'speaker', 'kettle', 'coffee grinder', 'backpack', 'tent', 'desk lamp', 'keyboard'),
         CONCAT('M', id)),
       ELT(1 + r % 8 DIV 2, 'audio', 'kitchen', 'outdoors', 'office'),
       (15 + r DIV 56 % 280) * IF(id % 6 = 0, 0.8, 1),
       15 + r DIV 56 % 280,
       r DIV 15680 % 900,
       1 + r DIV 3 % 7
FROM numbered;

INSERT INTO skus (goods_id, colour, stock)
SELECT g.id, c.colour, CRC32(CONCAT(g.id, c.colour)) % 60
FROM goods g, (SELECT 'black' AS colour UNION SELECT 'sand' UNION SELECT 'moss') c
ORDER BY g.id, c.colour;

INSERT INTO goods_tags
SELECT g.id, t.id FROM goods g, tags t WHERE CRC32(CONCAT(g.id, t.name)) % 3 = 0;

-- A trickle of changes. It leaves the first 100 goods alone, for you to experiment with.
CREATE EVENT sell ON SCHEDULE EVERY 1 SECOND DO
  UPDATE goods SET sales = sales + 1 WHERE id > 100 AND id % 250 = UNIX_TIMESTAMP() % 10;

CREATE EVENT reprice ON SCHEDULE EVERY 1 SECOND DO
  UPDATE goods SET price = list_price * (0.7 + RAND() * 0.3), updated_at = NOW()
  WHERE id > 100 AND id % 1000 = CRC32(NOW()) % 1000;

CREATE EVENT restock ON SCHEDULE EVERY 2 SECOND DO
  UPDATE skus SET stock = FLOOR(RAND() * 60) WHERE goods_id = 101 + CRC32(NOW()) % 4900;
