SELECT sum(count_star), @@read_only, @@offline_mode, @@global.transaction_read_only, @@max_connections, @@init_connect
FROM performance_schema.events_statements_summary_global_by_event_name
WHERE event_name LIKE 'statement/sql/%' AND event_name NOT LIKE 'statement/sql/show%'
  AND event_name NOT IN ('statement/sql/select', 'statement/sql/set_option')
