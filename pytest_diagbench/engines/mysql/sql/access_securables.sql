-- Kind, database, name, what sets its key apart, definer, body, and whether it is updatable or takes text.
SELECT json_array('database', '', schema_name, '', '', '', 0) FROM information_schema.schemata
UNION ALL
SELECT json_array('table', table_schema, table_name, '', '', '', 0) FROM information_schema.tables
WHERE table_type = 'BASE TABLE' AND table_schema NOT IN {system}
UNION ALL
SELECT json_array('view', table_schema, table_name, '', if(security_type = 'DEFINER', definer, ''), view_definition, is_updatable = 'YES')
FROM information_schema.views WHERE table_schema NOT IN {system}
UNION ALL
SELECT json_array('routine', routine_schema, lower(routine_name), lower(routine_type), if(security_type = 'DEFINER', definer, ''),
                  routine_definition,
                  EXISTS (SELECT 1 FROM information_schema.parameters p
                          WHERE (p.specific_schema, p.specific_name, p.routine_type) = (routine_schema, r.specific_name, r.routine_type)
                            AND parameter_mode LIKE 'IN%' AND character_maximum_length IS NOT NULL))
FROM information_schema.routines r WHERE routine_schema NOT IN {system}
UNION ALL
SELECT json_array('trigger', trigger_schema, trigger_name, 'trigger', definer, action_statement, 0)
FROM information_schema.triggers WHERE trigger_schema NOT IN {system}
UNION ALL
SELECT json_array('event', event_schema, event_name, 'event', definer, event_definition, 0) FROM information_schema.events
