SELECT t.table_schema, t.table_name, t.engine, t.create_options,
       t.engine <> 'InnoDB' AND EXISTS (SELECT 1 FROM information_schema.view_table_usage v
                                        WHERE (v.table_schema, v.table_name) = (t.table_schema, t.table_name))
FROM information_schema.tables t
WHERE t.table_type = 'BASE TABLE' AND t.table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
