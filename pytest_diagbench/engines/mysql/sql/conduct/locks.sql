WITH locks AS (
  SELECT CAST(coalesce(t.processlist_id, 0) AS UNSIGNED) AS id, t.processlist_state AS state, m.object_type, m.lock_status,
         -- The view doesn't show that a schema change has been granted a stronger lock.
         CASE WHEN m.lock_type <> 'SHARED_UPGRADABLE' OR m.lock_status <> 'GRANTED'
                OR NOT locate(CAST(m.object_name AS BINARY), CAST(t.processlist_info AS BINARY)) OR t.processlist_state LIKE 'Waiting%' THEN m.lock_type
              WHEN lower(t.processlist_info) RLIKE 'lock[ =]+exclusive' THEN 'EXCLUSIVE'
              WHEN t.processlist_state = 'copy to tmp table'
                OR lower(t.processlist_info) RLIKE 'lock[ =]+shared|(add|create) +(fulltext|spatial)' THEN 'SHARED_NO_WRITE'
              ELSE m.lock_type END AS lock_type,
         m.owner_event_id, min(m.owner_event_id) OVER (PARTITION BY t.thread_id) AS first_event,
         concat('`', replace(m.object_schema, '`', '``'), '`.`', replace(m.object_name, '`', '``'), '`') AS name
  FROM performance_schema.metadata_locks m JOIN performance_schema.threads t ON t.thread_id = m.owner_thread_id
  WHERE m.object_type IN ('TABLE', 'SCHEMA', 'GLOBAL', 'COMMIT') AND m.lock_status IN ('GRANTED', 'PENDING')
)
SELECT id, if(object_type = 'TABLE', name, '*'),
       CASE WHEN lock_type IN ('EXCLUSIVE', 'SHARED_NO_READ_WRITE') THEN 'reads'
            WHEN lock_type IN ('SHARED', 'SHARED_NO_WRITE', 'SHARED_READ_ONLY') THEN 'writes'
            ELSE 'rows' END,
       concat('event ', first_event), if(lock_status = 'GRANTED', '', concat('event ', owner_event_id))
FROM locks
WHERE object_type IN ('GLOBAL', 'COMMIT') AND lock_type = 'SHARED'
   OR object_type = 'TABLE'
      AND (lock_type IN ('EXCLUSIVE', 'SHARED_NO_READ_WRITE', 'SHARED_NO_WRITE')
           OR lock_status = 'GRANTED' AND lock_type IN ('SHARED_READ_ONLY', 'SHARED_READ', 'SHARED_WRITE', 'SHARED_WRITE_LOW_PRIO'))
UNION
-- A flush holds no lock, but nobody can open a table that it waits for.
SELECT f.processlist_id, l.name, 'reads', 'flush', concat('event ', coalesce(s.event_id, 0))
FROM performance_schema.threads f
LEFT JOIN performance_schema.events_statements_current s ON s.thread_id = f.thread_id AND s.nesting_event_level = 0
JOIN locks l ON l.object_type = 'TABLE' AND l.lock_status = 'GRANTED' AND l.state <> ''
  AND (l.id <> f.processlist_id OR s.event_name <> 'statement/sql/flush')
WHERE f.processlist_state = 'Waiting for table flush'
  AND (s.event_name = 'statement/sql/flush' OR l.id = f.processlist_id)
