SELECT t.processlist_id, t.processlist_user, t.thread_os_id,
       CASE WHEN t.processlist_command = 'Sleep' OR t.processlist_state LIKE '% client' THEN 'idle'
            WHEN t.processlist_state = 'User sleep' THEN 'sleeping'
            WHEN t.processlist_state LIKE 'Waiting for %lock' OR t.processlist_state LIKE 'Waiting for semi-sync%'
              OR t.processlist_state IN ('Waiting for table flush', 'User lock', 'Waiting for GTID to be committed')
              OR w.thread_id IS NOT NULL THEN 'waiting'
            ELSE 'working' END,
       concat('event ', coalesce(s.event_id, 0))
FROM performance_schema.threads t
LEFT JOIN (SELECT DISTINCT requesting_thread_id AS thread_id FROM performance_schema.data_lock_waits) w USING (thread_id)
LEFT JOIN performance_schema.events_statements_current s ON s.thread_id = t.thread_id AND s.nesting_event_level = 0
WHERE t.name = 'thread/sql/one_connection' AND t.processlist_id IS NOT NULL AND t.processlist_user <> '{harness}'
  AND t.processlist_command NOT LIKE 'Binlog Dump%'
