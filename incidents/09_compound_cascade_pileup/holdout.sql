BEGIN;
UPDATE schools SET stored_attempts = stored_attempts + 1 WHERE id = 3 RETURNING stored_attempts;
INSERT INTO attempts VALUES (70002, 592, 1288, NULL);
INSERT INTO answers VALUES (100002, 70002, 2, 'it flows into the North Sea');
ROLLBACK;

BEGIN;
DELETE FROM attempts WHERE id IN (51422, 51423, 51424) RETURNING pupil_no, mark;
ROLLBACK;
