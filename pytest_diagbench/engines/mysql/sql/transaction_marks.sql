-- A session that has never written has nothing to commit. Each run of an event counts as a connection.
SELECT t.processlist_id, t.processlist_user,
       CASE WHEN t.name = 'thread/sql/event_worker' THEN uuid() WHEN s.writes > 0 THEN concat(s.steps) END,
       (SELECT variable_value FROM performance_schema.global_status WHERE variable_name = 'Connections')
FROM performance_schema.threads t
LEFT JOIN (SELECT thread_id, sum(variable_value) AS steps,
                  sum(IF(variable_name = 'Handler_commit', 0, variable_value)) AS writes
           FROM performance_schema.status_by_thread
           WHERE variable_name IN ('Handler_commit', 'Handler_write', 'Handler_update', 'Handler_delete')
           GROUP BY thread_id) s USING (thread_id)
WHERE t.name IN ('thread/sql/one_connection', 'thread/sql/event_worker')
