SELECT DISTINCT format('%I.%I', s.nspname, c.relname)
FROM pg_catalog.pg_locks l
JOIN pg_catalog.pg_class c ON c.oid IN (l.relation, pg_partition_root(l.relation))
JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
WHERE l.pid = pg_backend_pid() AND l.mode NOT IN ('AccessShareLock', 'RowShareLock') AND c.relkind IN ('r', 'p')
