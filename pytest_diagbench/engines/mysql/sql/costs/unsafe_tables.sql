SELECT table_name FROM information_schema.tables
WHERE table_type = 'BASE TABLE' AND (engine <> 'InnoDB' OR create_options LIKE '%stats_persistent=0%')
  AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
