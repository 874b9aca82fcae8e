-- Captured while upgrade-goods was paused, so that these changes wait in Kafka: one for each kind of event.
UPDATE goods SET title = 'travel kettle' WHERE id = 1;
UPDATE goods SET seller = 2 WHERE id = 4;
UPDATE goods SET sales = 9 WHERE id = 7;
UPDATE brands SET name = '青竹茶具' WHERE id = 2;
DELETE FROM brands WHERE id = 3;
DELETE FROM goods WHERE id = 5;
INSERT INTO goods VALUES (8, 1, 1, 'mat', '8', 0);

-- Not captured, and left to the pass that is running.
SET sql_log_bin = 0;
UPDATE reviews SET stars = 0 WHERE id IN ('a', 'l');
SET sql_log_bin = 1;
