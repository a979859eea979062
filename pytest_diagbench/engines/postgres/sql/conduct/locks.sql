SELECT DISTINCT coalesce(l.pid, 0), coalesce(pg_partition_root(t.oid), t.oid)::regclass::text,
       CASE WHEN l.mode = 'AccessExclusiveLock' THEN 'reads' WHEN l.mode ~ '^Row' THEN 'rows' ELSE 'writes' END,
       l.virtualtransaction, CASE WHEN l.granted THEN '' ELSE concat('since ', l.waitstart) END
FROM pg_locks l
LEFT JOIN pg_index i ON i.indexrelid = l.relation
JOIN pg_class t ON t.oid = coalesce(i.indrelid, l.relation)
WHERE l.locktype = 'relation' AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND (l.mode = 'AccessExclusiveLock'
       OR i.indexrelid IS NULL AND t.relkind IN ('r', 'p')
          AND (l.mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock') OR l.mode ~ '^Row' AND l.granted))
UNION
-- On a standby, readers queue behind replay while that waits for a session which has read the table.
SELECT held.pid, coalesce(pg_partition_root(t.oid), t.oid)::regclass::text, 'reads', held.virtualtransaction, ''
FROM pg_locks replay
JOIN pg_locks held ON held.granted AND held.pid <> replay.pid AND (held.database, held.relation) = (replay.database, replay.relation)
LEFT JOIN pg_index i ON i.indexrelid = replay.relation
JOIN pg_class t ON t.oid = coalesce(i.indrelid, replay.relation)
WHERE pg_is_in_recovery() AND replay.mode = 'AccessExclusiveLock' AND NOT replay.granted
  AND replay.database = (SELECT oid FROM pg_database WHERE datname = current_database())
