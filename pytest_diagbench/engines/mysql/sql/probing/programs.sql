SELECT kind, db, name, if(tb = '', '', concat('`', replace(db, '`', '``'), '`.`', replace(tb, '`', '``'), '`')),
       coalesce(text, ''), schedule
FROM (
  SELECT 'trigger' AS kind, CONVERT(trigger_schema USING utf8mb4) AS db, CONVERT(trigger_name USING utf8mb4) AS name,
         CONVERT(event_object_table USING utf8mb4) AS tb, CONVERT(action_statement USING utf8mb4) AS text, '' AS schedule
  FROM information_schema.triggers
  UNION ALL
  SELECT 'routine', routine_schema, routine_name, '', routine_definition, '' FROM information_schema.routines
  UNION ALL
  SELECT 'view', table_schema, table_name, table_name, view_definition, '' FROM information_schema.views
  UNION ALL
  SELECT 'partition', table_schema, partition_name, table_name,
         concat_ws(' ', partition_expression, partition_description), ''
  FROM information_schema.partitions WHERE partition_name IS NOT NULL
  UNION ALL
  SELECT 'job', event_schema, event_name, '', event_definition,
         if(status = 'ENABLED', concat_ws(' ', 'every', interval_value, interval_field, 'until', ends), '')
  FROM information_schema.events
) AS programs
WHERE db NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema') OR kind = 'job'
   OR (kind = 'routine' AND db <> 'sys')
ORDER BY 1, 2, 3, 4
