SELECT DISTINCT concat('`', replace(l.object_schema, '`', '``'), '`.`', replace(l.object_name, '`', '``'), '`')
FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
WHERE t.processlist_id = {session} AND l.object_type = 'TABLE' AND l.lock_type LIKE 'SHARED_WRITE%'
