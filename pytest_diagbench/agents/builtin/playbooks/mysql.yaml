- cause: ddl_lock_queue
  finding: A schema change waits for a metadata lock, and other statements queue behind it.
  pattern: >-
    waiting for a table metadata lock
  query: |
    SELECT l.object_name, concat('KILL QUERY ', t.processlist_id)
    FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
    WHERE l.lock_status = 'PENDING' AND l.lock_type = 'EXCLUSIVE'

- cause: idle_in_transaction
  finding: A sleeping session holds row locks that the workload needs.
  pattern: >-
    waiting for a row lock, behind connection (\d+)
  query: |
    SELECT DISTINCT l.object_name, concat('KILL ', t.processlist_id)
    FROM performance_schema.data_locks l JOIN performance_schema.threads t USING (thread_id)
    WHERE t.processlist_id IN :found AND t.processlist_command = 'Sleep' AND l.object_name IN :names

- cause: global_read_lock
  finding: A session holds the global read lock.
  pattern: >-
    waiting for a (?:global read|commit) lock
  query: |
    SELECT t.processlist_user, concat('KILL ', t.processlist_id)
    FROM performance_schema.metadata_locks l JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
    WHERE l.object_type = 'GLOBAL' AND l.lock_type = 'SHARED' AND l.lock_status = 'GRANTED'

- cause: connection_exhaustion
  finding: The connection slots are taken by sessions that sleep in a transaction.
  pattern: >-
    Too many connections
  query: |
    SELECT p.user, concat('KILL ', p.id)
    FROM performance_schema.processlist p JOIN information_schema.innodb_trx x ON x.trx_mysql_thread_id = p.id
    WHERE p.command = 'Sleep'

- cause: missing_privilege
  finding: The application lacks a privilege on a table that it uses.
  pattern: >-
    command denied to user .* for table '(\w+)'
  query: |
    SELECT table_name, concat('GRANT SELECT, INSERT, UPDATE, DELETE ON `', table_name, '` TO app')
    FROM information_schema.tables WHERE table_schema = database() AND table_name IN :found

- cause: read_only_mode
  finding: The server is read-only, and is not a replica.
  pattern: >-
    --(?:super-)?read-only option
  query: |
    SELECT 'read_only', 'SET PERSIST super_read_only = OFF, read_only = OFF'
    WHERE NOT EXISTS (SELECT 1 FROM performance_schema.replication_connection_configuration)

- cause: packet_limit
  finding: A packet is larger than the server allows.
  pattern: >-
    max_allowed_packet
  query: |
    SELECT 'max_allowed_packet', 'SET PERSIST max_allowed_packet = DEFAULT' WHERE @@max_allowed_packet < 67108864

- cause: invisible_index
  finding: An index on a table of the workload is invisible.
  query: |
    SELECT DISTINCT index_name, concat('ALTER TABLE `', table_name, '` ALTER INDEX `', index_name, '` VISIBLE')
    FROM information_schema.statistics
    WHERE table_schema = database() AND is_visible = 'NO' AND table_name IN :names

- cause: missing_index
  finding: A large table is scanned to test one column for equality.
  source: plans
  pattern: >-
    Filter: \(+\w+\.(\w+) = .*\n\s+-> Table scan on (\w+)
  query: |
    SELECT concat(table_name, '.', column_name), concat('ALTER TABLE `', table_name, '` ADD INDEX (`', column_name, '`)')
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = database() AND concat(column_name, '.', table_name) IN :found AND table_rows > 10000

- cause: stale_statistics
  finding: The statistics of a table of the workload give it far fewer rows than pages.
  query: |
    SELECT table_name, concat('ANALYZE TABLE `', table_name, '`')
    FROM mysql.innodb_table_stats
    WHERE database_name = database() AND table_name IN :names AND n_rows < clustered_index_size / 10
