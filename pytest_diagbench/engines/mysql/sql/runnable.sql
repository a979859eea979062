SELECT concat_ws(' ', kind, own_schema, name, label), kind, name,
       concat('`', replace(own_schema, '`', '``'), '`.`', replace(name, '`', '``'), '`'),
       if(place = 1, body, NULL), concat('`', replace(parameter, '`', '``'), '`'), type, mode, false
FROM (
  SELECT 'view' AS kind, table_schema AS own_schema, table_name AS name, '' AS label, view_definition AS body,
         coalesce(ordinal_position, 1) AS place, column_name AS parameter, CAST(column_type AS CHAR) AS type, 'out' AS mode
  FROM information_schema.views LEFT JOIN information_schema.columns USING (table_schema, table_name)
  WHERE table_schema <> 'sys'
  UNION ALL
  SELECT lower(r.routine_type), routine_schema, routine_name COLLATE utf8mb3_bin, '', routine_definition,
         coalesce(p.ordinal_position, 1), p.parameter_name, CAST(p.dtd_identifier AS CHAR), lower(p.parameter_mode)
  FROM information_schema.routines r
  LEFT JOIN information_schema.parameters p
    ON (p.specific_schema, p.specific_name, p.routine_type) = (routine_schema, r.specific_name, r.routine_type)
    AND p.ordinal_position > 0
  WHERE routine_schema <> 'sys'
  UNION ALL
  SELECT 'trigger', event_object_schema, event_object_table, trigger_name, action_statement, 1, NULL, NULL, NULL
  FROM information_schema.triggers WHERE trigger_schema <> 'sys'
) AS listed
ORDER BY 1, place
