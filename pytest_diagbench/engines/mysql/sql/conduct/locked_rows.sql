SELECT 1 FROM performance_schema.data_locks
WHERE thread_id = ps_thread_id({session}) AND lock_type = 'RECORD' AND lock_status = 'GRANTED'
  AND CAST(concat('`', replace(object_schema, '`', '``'), '`.`', replace(object_name, '`', '``'), '`') AS BINARY) = x'{table}'
LIMIT 1
