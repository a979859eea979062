SELECT 'view' AS kind, table_schema AS `database`, table_name AS `table`, table_name AS name,
       concat_ws(' ', 'CREATE DEFINER =', quote(definer), 'SQL SECURITY', security_type, 'VIEW', table_name, 'AS', view_definition,
                 concat('WITH ', nullif(check_option, 'NONE'), ' CHECK OPTION')) AS body
FROM information_schema.views WHERE table_schema <> 'sys';

SELECT 'routine' AS kind, routine_schema AS `database`, routine_name AS `table`, routine_name AS name, routine_type AS variant,
       concat_ws(' ', 'CREATE DEFINER =', quote(definer), routine_type, routine_name, concat('(', coalesce(p.list, ''), ')'),
                 concat('RETURNS ', dtd_identifier), if(is_deterministic = 'YES', 'DETERMINISTIC', NULL), sql_data_access,
                 'SQL SECURITY', security_type, concat('COMMENT ', quote(sql_mode)), routine_definition) AS body
FROM information_schema.routines
LEFT JOIN (SELECT specific_schema AS routine_schema, specific_name, routine_type,
                  group_concat(concat_ws(' ', parameter_mode, parameter_name, dtd_identifier, concat('COLLATE ', collation_name))
                               ORDER BY ordinal_position SEPARATOR ', ') AS list
           FROM information_schema.parameters WHERE ordinal_position > 0 AND specific_schema <> 'sys'
           GROUP BY 1, 2, 3) AS p USING (routine_schema, specific_name, routine_type)
WHERE definer <> 'mysql.sys@localhost' OR routine_schema <> 'sys';

-- A start that has passed is left out, since by default it is when the event was made.
SELECT 'job' AS kind, event_schema AS `database`, event_name AS `table`, event_name AS name, status = 'ENABLED' AS is_active,
       concat_ws(' ', 'ON SCHEDULE', coalesce(concat('EVERY ', interval_value, ' ', interval_field), 'AT'), 'DO', event_definition) AS body,
       json_object('every', concat_ws(' ', interval_value, interval_field), 'ends', concat_ws('', ends), 'definer', definer,
                   'starts', concat_ws('', if(coalesce(starts, execute_at) > now(), coalesce(starts, execute_at), NULL))) AS schedule
FROM information_schema.events;
