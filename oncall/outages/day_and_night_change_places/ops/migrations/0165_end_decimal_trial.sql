-- SW-68: whole kWh again. The table is empty by day.
BEGIN;
ALTER TABLE switch_staging DROP COLUMN IF EXISTS day_read_tenths, DROP COLUMN day_read;
ALTER TABLE switch_staging ADD COLUMN day_read int;
COMMIT;
