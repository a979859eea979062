SELECT kind, db, name, if(tb = '', '', concat('`', replace(db, '`', '``'), '`.`', replace(tb, '`', '``'), '`')),
       coalesce(text, ''), is_enabled
FROM (
  SELECT 'trigger' AS kind, CONVERT(trigger_schema USING utf8mb4) AS db, CONVERT(trigger_name USING utf8mb4) AS name,
         CONVERT(event_object_table USING utf8mb4) AS tb, CONVERT(action_statement USING utf8mb4) AS text, true AS is_enabled
  FROM information_schema.triggers
  UNION ALL
  SELECT 'routine', routine_schema, routine_name, '', routine_definition, true FROM information_schema.routines
  UNION ALL
  SELECT 'view', table_schema, table_name, table_name, view_definition, true FROM information_schema.views
  UNION ALL
  SELECT 'partition', table_schema, partition_name, table_name,
         concat_ws(' ', partition_expression, partition_description), true
  FROM information_schema.partitions WHERE partition_name IS NOT NULL
  UNION ALL
  SELECT 'job', event_schema, event_name, '', event_definition, status = 'ENABLED'
  FROM information_schema.events
) AS programs
WHERE db NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema') OR kind = 'job'
   OR (kind = 'routine' AND db <> 'sys')
ORDER BY 1, 2, 3, 4
