BEGIN;
UPDATE seats SET price = price + 1 WHERE id = 7;
SELECT price FROM seats WHERE id = 7;
ROLLBACK;
