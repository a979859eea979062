-- A procedure that commits has a new xact_start each time.
SELECT pid, usename,
       CASE state WHEN 'disabled' THEN clock_timestamp() ELSE coalesce(xact_start, state_change) END::text,
       pg_stat_get_db_sessions(datid)
FROM pg_stat_activity
WHERE datname = current_database() AND backend_type NOT IN ('autovacuum worker', 'parallel worker', 'walsender')
