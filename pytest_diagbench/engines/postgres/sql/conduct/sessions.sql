-- By wait event and not by state, which track_activities can switch off.
SELECT pid, usename, pid,
       CASE WHEN wait_event_type = 'Client' THEN 'idle'
            WHEN wait_event IN ('PgSleep', 'VacuumDelay') THEN 'sleeping'
            WHEN wait_event_type IN ('Lock', 'BufferPin') OR wait_event = 'SyncRep' THEN 'waiting'
            ELSE 'working' END,
       concat(state_change)
FROM pg_stat_activity
WHERE backend_type = 'client backend' AND usename <> '{harness}'
