-- Ridgeway see their own visits, without our notes.
CREATE VIEW contractor_timeline WITH (security_barrier) AS SELECT id, visit_id, work_order, kind FROM visit_events WHERE contractor_id = 2;
GRANT SELECT ON contractor_timeline TO contractor_portal;
