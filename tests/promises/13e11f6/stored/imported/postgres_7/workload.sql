BEGIN;
UPDATE bins SET units = units + 1 WHERE id = 1;
SELECT sum(units) FROM bins;
ROLLBACK;
