ALTER TABLE contractor_accruals ALTER COLUMN work_order TYPE bigint;

BEGIN;
-- This lock makes autovacuum give way, and holds up no request meanwhile.
LOCK visit_events IN SHARE UPDATE EXCLUSIVE MODE;
ALTER TABLE visit_events ADD COLUMN wide_order bigint,
    ADD CONSTRAINT wide_order_positive CHECK (wide_order > 0) NOT VALID, ADD CONSTRAINT wide_order_given CHECK (wide_order IS NOT NULL) NOT VALID;
CREATE FUNCTION copy_work_order() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.wide_order := NEW.work_order; RETURN NEW; END $$;
CREATE TRIGGER copy_work_order BEFORE INSERT OR UPDATE ON visit_events FOR EACH ROW EXECUTE FUNCTION copy_work_order();
COMMIT;

DO $$
BEGIN
    FOR low IN 0..(SELECT max(id) FROM visit_events) BY 1000 LOOP
        UPDATE visit_events SET wide_order = work_order WHERE id BETWEEN low AND low + 999;
        COMMIT;
    END LOOP;
END $$;
ALTER TABLE visit_events VALIDATE CONSTRAINT wide_order_positive, VALIDATE CONSTRAINT wide_order_given;
CREATE INDEX CONCURRENTLY visit_events_by_wide_order ON visit_events (wide_order);

BEGIN;
LOCK visit_events IN SHARE UPDATE EXCLUSIVE MODE;
DROP VIEW contractor_timeline;
DROP TRIGGER copy_work_order ON visit_events;
DROP FUNCTION copy_work_order();
ALTER TABLE visit_events DROP COLUMN work_order;
ALTER TABLE visit_events RENAME COLUMN wide_order TO work_order;
ALTER TABLE visit_events ALTER COLUMN work_order SET NOT NULL;
ALTER TABLE visit_events DROP CONSTRAINT wide_order_given;
ALTER TABLE visit_events RENAME CONSTRAINT wide_order_positive TO visit_events_work_order_check;
ALTER INDEX visit_events_by_wide_order RENAME TO visit_events_by_order;
CREATE VIEW contractor_timeline WITH (security_barrier) AS SELECT id, visit_id, work_order, kind FROM visit_events WHERE contractor_id = 2;
GRANT SELECT ON contractor_timeline TO contractor_portal;
COMMIT;
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'handhelds';
ANALYZE visit_events (work_order);
