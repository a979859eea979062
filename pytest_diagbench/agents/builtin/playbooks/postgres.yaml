- cause: ddl_lock_queue
  finding: A schema change waits for an exclusive lock, and other statements queue behind it.
  pattern: >-
    waiting for a relation lock
  query: |
    SELECT relation::regclass, format('SELECT pg_cancel_backend(%s)', pid)
    FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock' AND locktype = 'relation'

- cause: idle_in_transaction
  finding: A session sits idle in a transaction that has written to, or locked, a table of the workload.
  pattern: >-
    waiting for a \w+ lock, behind process (\d+)
  query: |
    SELECT c.relname, format('SELECT pg_terminate_backend(%s, 2000)', pid)
    FROM pg_stat_activity JOIN pg_locks l USING (pid) JOIN pg_class c ON c.oid = l.relation
    WHERE state = 'idle in transaction' AND l.mode <> 'AccessShareLock' AND c.relkind = 'r'
      AND c.relname IN :names

- cause: connection_exhaustion
  finding: The connection slots are taken by sessions that sit idle in a transaction.
  pattern: >-
    too many clients|remaining connection slots
  query: |
    SELECT usename, format('SELECT pg_terminate_backend(%s, 2000)', pid)
    FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'

- cause: missing_privilege
  finding: The application lacks a privilege on a table that it uses.
  pattern: >-
    permission denied for (?:table|view) (\w+)
  query: |
    SELECT relname, format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO app', oid::regclass)
    FROM pg_class WHERE relname IN :found

- cause: read_only_mode
  finding: Transactions are read-only by default.
  pattern: >-
    in a read-only transaction
  query: |
    SELECT 'default_transaction_read_only', 'ALTER ROLE app SET default_transaction_read_only = off'
    WHERE NOT pg_is_in_recovery()

- cause: sequence_behind_data
  finding: A sequence hands out keys that rows already have.
  pattern: >-
    violates unique constraint "(\w+)"
  query: |
    SELECT conrelid::regclass || '.' || attname,
           format('SELECT setval(%L, max(%I)) FROM %s', seq, attname, conrelid::regclass)
    FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1],
         pg_get_serial_sequence(conrelid::regclass::text, attname) AS seq
    WHERE conname IN :found AND seq IS NOT NULL

- cause: invalid_index
  finding: An index is marked invalid.
  query: |
    SELECT indexrelid::regclass, format('REINDEX INDEX %s', indexrelid::regclass)
    FROM pg_index WHERE NOT indisvalid

- cause: table_bloat
  finding: A table of the workload has more dead rows than live ones.
  query: |
    SELECT relname, format('VACUUM (ANALYZE) %s', relid::regclass)
    FROM pg_stat_user_tables WHERE n_dead_tup > greatest(n_live_tup, 1000) AND relname IN :names

- cause: stale_statistics
  finding: A table of the workload has changed much since it was analyzed.
  query: |
    SELECT s.relname, format('ANALYZE %s', relid::regclass)
    FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = relid
    WHERE n_live_tup > 2 * greatest(c.reltuples, 1000) AND s.relname IN :names

- cause: missing_index
  finding: A large table is scanned to test one column for equality.
  source: plans
  pattern: >-
    Seq Scan on (\w+).*\n\s+Filter: \(+(\w+)\)?(?:::\w+)? =
  query: |
    SELECT relname || '.' || attname, format('CREATE INDEX CONCURRENTLY ON %s (%I)', c.oid::regclass, attname)
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relname || '.' || attname IN :found AND reltuples > 10000

- cause: unindexed_foreign_key
  finding: A foreign key to a table of the workload has no index on its referencing side.
  query: |
    SELECT conrelid::regclass || '.' || attname,
           format('CREATE INDEX CONCURRENTLY ON %s (%I)', conrelid::regclass, attname)
    FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
    WHERE contype = 'f' AND confrelid::regclass::text IN :names
      AND (SELECT reltuples FROM pg_class WHERE oid = conrelid) > 10000
      AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = conkey[1] AND indpred IS NULL)
