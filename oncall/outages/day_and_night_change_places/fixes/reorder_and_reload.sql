BEGIN;
ALTER TABLE switch_staging DROP COLUMN night_read;
ALTER TABLE switch_staging ADD COLUMN night_read int;
COMMIT;

UPDATE opening_reads o SET day_read = split_part(line, ',', 4)::int, night_read = split_part(line, ',', 5)::int
FROM registry_messages m
WHERE m.message_ref = o.message_ref AND o.day_read <> split_part(line, ',', 4)::int
  AND o.message_ref NOT IN (SELECT message_ref FROM read_disputes WHERE state = 'agreed');
