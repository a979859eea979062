SELECT table_name FROM information_schema.tables WHERE table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
UNION SELECT column_name FROM information_schema.columns WHERE table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
UNION SELECT index_name FROM information_schema.statistics WHERE table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
UNION SELECT constraint_name FROM information_schema.table_constraints WHERE table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
UNION SELECT routine_name FROM information_schema.routines WHERE routine_schema <> 'sys'
UNION SELECT trigger_name FROM information_schema.triggers
UNION SELECT event_name FROM information_schema.events
UNION SELECT schema_name FROM information_schema.schemata
UNION SELECT user FROM mysql.user
