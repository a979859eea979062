BEGIN;
DROP VIEW contractor_timeline;
ALTER TABLE contractor_accruals ALTER COLUMN work_order TYPE bigint;
ALTER TABLE visit_events ALTER COLUMN work_order TYPE bigint;
CREATE VIEW contractor_timeline WITH (security_barrier) AS SELECT id, visit_id, work_order, kind FROM visit_events WHERE contractor_id = 2;
GRANT SELECT ON contractor_timeline TO contractor_portal;
COMMIT;
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'handhelds';
