format: 1
entries:
  - title: An old snapshot holds back vacuum
    code: vacuum_blocked
    symptoms: >-
      Dead rows keep growing although vacuum runs, and queries slow down. Vacuum reports rows that are dead
      but not yet removable.
    evidence: >-
      Find the oldest xmin among sessions, prepared transactions, replication slots and standbys.
    sql:
      postgres: >-
        SELECT pid, usename, state, xact_start, age(backend_xmin) AS xmin_age, age(backend_xid) AS xid_age
        FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND (backend_xmin IS NOT NULL OR backend_xid IS
        NOT NULL); SELECT slot_name, xmin, catalog_xmin FROM pg_replication_slots; SELECT gid, prepared FROM
        pg_prepared_xacts
    cause: >-
      Vacuum must keep each row version that the oldest transaction could still see, in every table of the
      database.
    repair: >-
      End or resolve the holder, and then run VACUUM (ANALYZE) on the affected tables.
    risk: >-
      The holder may be a running backup. More vacuuming, even VACUUM FULL, removes nothing while it lives.

  - title: Autovacuum is switched off
    code: autovacuum_disabled
    symptoms: >-
      Dead rows and stale statistics build up, and last_autovacuum is old or empty though the table is busy.
    evidence: >-
      Check autovacuum and track_counts, and each table's autovacuum_enabled option.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('autovacuum', 'track_counts');
        SELECT relname, reloptions FROM pg_class WHERE reloptions::text LIKE '%autovacuum%'
    cause: >-
      It was disabled for a load or to save I/O, and never enabled again.
    repair: >-
      Turn it on for the server or RESET the table's option, and run VACUUM (ANALYZE) once to catch up.
    risk: >-
      Catching up causes a burst of I/O. A manual vacuum alone lets the problem return.

  - title: Autovacuum can't keep up
    code: autovacuum_too_slow
    symptoms: >-
      A busy table has many dead rows though no old transaction exists. Autovacuum starts seldom, or runs for
      hours in the wait VacuumDelay.
    evidence: >-
      Compare dead rows with the threshold plus the scale factor times the table's rows, and check the cost
      limits and table options.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('autovacuum_vacuum_scale_factor',
        'autovacuum_vacuum_threshold', 'autovacuum_vacuum_cost_delay', 'autovacuum_vacuum_cost_limit',
        'autovacuum_naptime'); SELECT s.relname, n_live_tup, n_dead_tup, last_autovacuum, reloptions FROM
        pg_stat_user_tables s JOIN pg_class c ON c.oid = relid ORDER BY n_dead_tup DESC LIMIT 10
    cause: >-
      The trigger point is too high for the table, or the throttle allows less work than the writes create.
    repair: >-
      Lower the table's scale factor and cost delay, or raise its cost limit, and vacuum it once by hand.
    risk: >-
      Vacuum then takes more I/O. More workers don't help by themselves, as they share one cost limit.

  - title: A table is mostly empty space
    code: table_bloat
    symptoms: >-
      A table is far larger than its rows warrant, and scans stay slow after a mass delete or update. Few rows
      cost many buffers.
    evidence: >-
      Compare pages with live rows, and make sure that nothing still holds back vacuum.
    sql:
      postgres: >-
        SELECT s.relname, relpages, n_live_tup, n_dead_tup, last_vacuum, last_autovacuum FROM
        pg_stat_user_tables s JOIN pg_class c ON c.oid = relid ORDER BY relpages DESC LIMIT 10
    cause: >-
      Plain vacuum makes dead rows' space reusable, but gives back only empty pages at the end of the file.
    repair: >-
      Run VACUUM if the space will be reused. To shrink the table, rewrite it with VACUUM FULL or CLUSTER, or
      online with pg_repack.
    risk: >-
      VACUUM FULL and CLUSTER block all access and need room for a second copy.

  - title: An InnoDB table keeps its size after a purge
    code: table_bloat
    symptoms: >-
      Deleting most rows freed no disk space, and scans read many half-empty pages.
    evidence: >-
      Compare data_length and data_free with the number of rows. The figures are cached until ANALYZE TABLE.
    sql:
      mysql: >-
        SELECT table_name, table_rows, data_length, index_length, data_free FROM information_schema.tables
        WHERE table_schema = database() ORDER BY data_length DESC LIMIT 10
    cause: >-
      InnoDB reuses freed pages inside the tablespace, and never shrinks its file by itself.
    repair: >-
      Rebuild the table with OPTIMIZE TABLE or ALTER TABLE ... FORCE. For regular purges, partition by time
      and drop partitions.
    risk: >-
      The rebuild needs room for a copy and a brief exclusive metadata lock, and it delays replicas.

  - title: An index is mostly empty pages
    code: index_bloat
    symptoms: >-
      An index is larger than its table, and range scans read many buffers for few rows. Keys are inserted at
      one end and mostly deleted later.
    evidence: >-
      Compare the index's pages with its entries. pgstatindex, from pgstattuple, gives the leaf density.
    sql:
      postgres: >-
        SELECT c.relname, c.relpages, c.reltuples, t.relpages AS table_pages FROM pg_stat_user_indexes s JOIN
        pg_class c ON c.oid = s.indexrelid JOIN pg_class t ON t.oid = s.relid ORDER BY 2 DESC LIMIT 10
    cause: >-
      A B-tree page is recycled only when it is wholly empty, and sparse pages are never merged.
    repair: >-
      Run REINDEX INDEX CONCURRENTLY, after removing whatever holds back vacuum.
    risk: >-
      The build needs space for a second copy and waits for old transactions. If interrupted, it leaves an
      invalid index.

  - title: InnoDB's undo history keeps growing
    code: purge_lag
    symptoms: >-
      The history list length is high and rising, undo tablespaces grow, and reads of often-changed rows get
      slower.
    evidence: >-
      Find the oldest transaction with a read view. It may be asleep and hold no lock.
    sql:
      mysql: >-
        SELECT count AS history_length FROM information_schema.innodb_metrics WHERE name =
        'trx_rseg_history_len'; SELECT p.id, p.user, p.command, x.trx_state, x.trx_started,
        x.trx_isolation_level, x.trx_rows_locked, x.trx_rows_modified, x.trx_query FROM
        information_schema.innodb_trx x LEFT JOIN performance_schema.processlist p ON p.id =
        x.trx_mysql_thread_id ORDER BY x.trx_started
    cause: >-
      Purge can't remove row versions that an open snapshot might need, and readers must step over the
      delete-marked records that remain.
    repair: >-
      End the old transaction and let purge catch up. Run long reports on a replica or under READ COMMITTED.
    risk: >-
      The snapshot may be a backup's. innodb_max_purge_lag only delays writers, and undo files must never be
      deleted.

  - title: Transaction ids are running out
    code: transaction_id_wraparound
    symptoms: >-
      The log warns that a database must be vacuumed within some number of transactions. At last it is not
      accepting commands, to avoid wraparound data loss.
    evidence: >-
      Find the databases and tables with the oldest frozen ids, and what keeps vacuum from advancing them.
    sql:
      postgres: >-
        SELECT datname, age(datfrozenxid), mxid_age(datminmxid) FROM pg_database; SELECT oid::regclass,
        age(relfrozenxid) FROM pg_class WHERE relkind IN ('r', 'm', 't') ORDER BY 2 DESC LIMIT 10
    cause: >-
      Ids have 32 bits, so old rows must be frozen. An old transaction, a slot or a failing vacuum has
      prevented that.
    repair: >-
      Resolve old prepared transactions, sessions and slots, and then run plain VACUUM on the oldest tables.
      Single-user mode is seldom needed.
    risk: >-
      VACUUM FULL needs a transaction id itself. Cancelling the anti-wraparound vacuum only makes it start
      again.

  - title: Index-only scans still visit the table
    code: stale_visibility_map
    symptoms: >-
      An Index Only Scan is slow and shows many Heap Fetches, often after a bulk load or update.
    evidence: >-
      Compare relallvisible with relpages, and see when the table was last vacuumed.
    sql:
      postgres: >-
        SELECT s.relname, relpages, relallvisible, n_ins_since_vacuum, last_vacuum, last_autovacuum FROM
        pg_stat_user_tables s JOIN pg_class c ON c.oid = relid ORDER BY relpages DESC LIMIT 10
    cause: >-
      Vacuum marks pages all-visible and any write clears the mark. Rows on unmarked pages must be checked in
      the table.
    repair: >-
      Run plain VACUUM, and lower the table's autovacuum_vacuum_insert_scale_factor or
      autovacuum_vacuum_scale_factor.
    risk: >-
      VACUUM FULL leaves the map empty, and an old snapshot keeps pages from being marked.

  - title: A transaction has too many savepoints
    code: subtransaction_overflow
    symptoms: >-
      Throughput collapses for all sessions while one long transaction runs, with LWLock waits on SubtransSLRU
      or SubtransBuffer.
    evidence: >-
      Look for backends whose subtransaction cache has overflowed, and for reads of the Subtrans cache.
    sql:
      postgres: >-
        SELECT pg_stat_get_backend_pid(id) AS pid, s.* FROM pg_stat_get_backend_idset() AS id,
        pg_stat_get_backend_subxact(id) AS s WHERE subxact_count > 0; SELECT * FROM pg_stat_slru WHERE name =
        'Subtrans'
    cause: >-
      A backend caches 64 subtransaction ids. Beyond that, others' visibility checks must consult pg_subtrans.
      Each EXCEPTION block that writes uses one.
    repair: >-
      Take savepoints and exception handlers out of loops, for example with ON CONFLICT, and commit more
      often.
    risk: >-
      Without its handler, one bad row aborts the whole batch.
