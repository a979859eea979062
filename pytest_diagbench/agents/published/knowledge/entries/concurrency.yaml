format: 1
entries:
  - title: Writers wait for another transaction's rows
    code: lock_contention
    symptoms: >-
      Updates of certain rows hang while reads work and the CPU is idle. Sessions are blocked on a Lock of
      type transactionid or tuple, and the log says still waiting for ShareLock on transaction.
    evidence: >-
      Follow pg_blocking_pids to the session that waits for nobody, and find out what it is doing.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND xact_start IS NOT NULL ORDER BY xact_start
    cause: >-
      Row locks are held until the transaction ends, and the one at the head of the chain is slow or has
      locked more than it needs.
    repair: >-
      Let the head finish if it is legitimate and nearly done. Otherwise terminate it alone, and shorten or
      batch its transaction.
    risk: >-
      Its uncommitted work is lost. Ending the waiters achieves nothing, as new ones take their place.

  - title: Statements wait for InnoDB row locks
    code: lock_contention
    symptoms: >-
      Writes hang in LOCK WAIT and then fail with error 1205, lock wait timeout exceeded, while plain reads
      work.
    evidence: >-
      Find the blocking transaction that isn't itself blocked. Far more rows locked than modified suggests
      that it scans without an index.
    sql:
      mysql: >-
        SELECT waiting_pid, waiting_query, blocking_pid, blocking_query, locked_table, locked_index,
        blocking_trx_rows_locked FROM sys.innodb_lock_waits
    cause: >-
      Under REPEATABLE READ a write keeps a lock on every row that it examined, until its transaction ends.
    repair: >-
      End the head of the chain with KILL if it can't finish, and index its condition so that it locks only
      the rows that it changes.
    risk: >-
      A large rollback takes long and holds its locks meanwhile. A longer timeout only lengthens the queue.

  - title: A session left its transaction open
    code: idle_in_transaction
    symptoms: >-
      Writes hang, blocked by a session that runs nothing. It is idle in transaction on PostgreSQL, or in
      Sleep with a RUNNING transaction on MySQL.
    evidence: >-
      Check the open transaction's age, owner and last statement, and that it really is what the others wait
      for.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND (state LIKE 'idle in transaction%' OR wait_event_type = 'Lock') ORDER BY
        xact_start
      mysql: >-
        SELECT p.id, p.user, p.command, x.trx_state, x.trx_started, x.trx_isolation_level, x.trx_rows_locked,
        x.trx_rows_modified, x.trx_query FROM information_schema.innodb_trx x LEFT JOIN
        performance_schema.processlist p ON p.id = x.trx_mysql_thread_id ORDER BY x.trx_started
    cause: >-
      A client began a transaction and never ended it, through a missed error path, autocommit being off, or a
      person who walked away.
    repair: >-
      End that one session with pg_terminate_backend or KILL; cancelling a query does nothing to an idle one.
      Set idle_in_transaction_session_timeout or wait_timeout as a guard.
    risk: >-
      Its uncommitted changes are rolled back. Other idle sessions may be harmless or important, so choose by
      the lock and not by the state.

  - title: A batch runs as one long transaction
    code: long_running_transaction
    symptoms: >-
      One job has been active for a very long time. Others wait behind its locks, schema changes hang, and old
      row versions pile up.
    evidence: >-
      Find the oldest transaction, how much it has changed, and whether it is making progress.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND xact_start IS NOT NULL ORDER BY xact_start
      mysql: >-
        SELECT p.id, p.user, p.command, x.trx_state, x.trx_started, x.trx_isolation_level, x.trx_rows_locked,
        x.trx_rows_modified, x.trx_query FROM information_schema.innodb_trx x LEFT JOIN
        performance_schema.processlist p ON p.id = x.trx_mysql_thread_id ORDER BY x.trx_started
    cause: >-
      A transaction keeps all of its locks, and often a snapshot, until it ends, however little of them it
      still needs.
    repair: >-
      Ask its owner whether it may be stopped. Rerun it in small committed batches by key range, or move a
      report to a replica.
    risk: >-
      It may be a backup or a migration that must finish. InnoDB's rollback can take longer than the work did.

  - title: A waiting ALTER TABLE blocks everyone behind it
    code: ddl_lock_queue
    symptoms: >-
      Even reads of one table hang during a migration. Sessions wait on a Lock of type relation, and the log
      says still waiting for AccessExclusiveLock or AccessShareLock on relation.
    evidence: >-
      Find the exclusive request that isn't granted, the older transaction that it waits for, and the queue
      behind it.
    sql:
      postgres: >-
        SELECT l.pid, relation::regclass, mode, granted, state, left(query, 150) AS query FROM pg_locks l JOIN
        pg_stat_activity USING (pid) WHERE relation IN (SELECT relation FROM pg_locks WHERE NOT granted) ORDER
        BY granted DESC, xact_start
    cause: >-
      Lock requests queue in order. A schema change waits for an old transaction, and each later statement
      conflicts with the waiting request.
    repair: >-
      Cancel the schema change with pg_cancel_backend, which frees the queue at once. Retry it later with a
      short lock_timeout.
    risk: >-
      Ending the old transaction instead loses its work, and lets the change start, which may hold the table
      for long.

  - title: A schema change waits for a metadata lock
    code: ddl_lock_queue
    symptoms: >-
      All statements on one table hang with the state Waiting for table metadata lock. The oldest of them is
      an ALTER, TRUNCATE or similar.
    evidence: >-
      Find the PENDING exclusive lock, and the session that holds a GRANTED one, which may be asleep.
    sql:
      mysql: >-
        SELECT t.processlist_id, t.processlist_user, t.processlist_command, l.object_type, l.object_name,
        l.lock_type, l.lock_status FROM performance_schema.metadata_locks l JOIN performance_schema.threads t
        ON t.thread_id = l.owner_thread_id WHERE l.object_schema = database()
    cause: >-
      A transaction keeps a metadata lock on each table that it has touched. Even online DDL needs an
      exclusive one briefly, and new statements queue behind its request.
    repair: >-
      Use KILL QUERY on the schema change, and retry it with a low lock_wait_timeout once the old transaction
      has ended.
    risk: >-
      Killing the holder rolls back its work and starts the change at a busy time.

  - title: Transactions lock rows in opposite orders
    code: deadlock
    symptoms: >-
      Under concurrency some transactions fail with deadlock detected, SQLSTATE 40P01, or error 1213, deadlock
      found when trying to get lock. A retry succeeds.
    evidence: >-
      Read both sides' statements in the server's log, or in the latest deadlock of SHOW ENGINE INNODB STATUS.
    sql:
      postgres: >-
        SELECT deadlocks FROM pg_stat_database WHERE datname = current_database(); SELECT p.oid::regprocedure,
        provolatile, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang WHERE lanname IN ('sql',
        'plpgsql') AND pronamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
      mysql: >-
        SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1213); SHOW ENGINE
        INNODB STATUS
    cause: >-
      Each transaction holds a lock that the other needs next, because they visit rows or tables in different
      orders, or both upgrade a shared lock.
    repair: >-
      Lock in one order everywhere, for example with SELECT ... ORDER BY the key FOR UPDATE at the start.
      Retry the whole transaction on this error.
    risk: >-
      A longer deadlock_timeout, or no detection, turns quick errors into long hangs. A table lock cures it at
      the price of all concurrency.

  - title: Gap locks block inserts
    code: gap_lock_contention
    symptoms: >-
      Inserts of new rows hang in LOCK WAIT or deadlock, though no one has those rows. The waiting lock's mode
      has GAP or INSERT_INTENTION.
    evidence: >-
      Look for gap and next-key locks, including those on the supremum pseudo-record, and for the statement
      that took them.
    sql:
      mysql: >-
        SELECT engine_transaction_id, object_name, index_name, lock_mode, lock_status, count(*) AS locks FROM
        performance_schema.data_locks WHERE lock_type = 'RECORD' GROUP BY 1, 2, 3, 4, 5
    cause: >-
      Under REPEATABLE READ a locking read, update or delete also locks the gaps that it searched, even when
      it finds no row.
    repair: >-
      Index the condition to narrow the range, replace check-then-insert with an upsert, or run that
      transaction under READ COMMITTED.
    risk: >-
      READ COMMITTED allows phantom rows and needs row-based binary logging. Changing it globally affects
      every application.

  - title: A named lock was never released
    code: advisory_lock_leak
    symptoms: >-
      A job hangs at its start or reports that another run is in progress, though none is. The wait is on an
      advisory Lock, or in the state User lock.
    evidence: >-
      Find the session that holds the lock, and check that it is idle and not at work.
    sql:
      postgres: >-
        SELECT l.pid, classid, objid, granted, usename, state, state_change FROM pg_locks l JOIN
        pg_stat_activity USING (pid) WHERE locktype = 'advisory'
      mysql: >-
        SELECT t.processlist_id, t.processlist_user, t.processlist_command, l.object_type, l.object_name,
        l.lock_type, l.lock_status FROM performance_schema.metadata_locks l JOIN performance_schema.threads t
        ON t.thread_id = l.owner_thread_id WHERE l.object_type = 'USER LEVEL LOCK'
    cause: >-
      Session-level locks survive commit and rollback, so a pooled connection keeps one when an error skips
      the release.
    repair: >-
      Release it from its own session, or end that session. On PostgreSQL prefer the transaction-level
      advisory locks.
    risk: >-
      If the holder is still working, a second run will overlap it. Other named locks may elect a leader and
      be held on purpose.

  - title: A session has locked a whole table
    code: explicit_table_lock
    symptoms: >-
      Every write to a table hangs, and perhaps every read, with no row conflict. The holder ran LOCK TABLE,
      and others are waiting for a relation lock or table metadata lock.
    evidence: >-
      Look for a strong table lock that is granted, and for who holds it.
    sql:
      postgres: >-
        SELECT l.pid, relation::regclass, mode, usename, state, left(query, 150) AS query FROM pg_locks l JOIN
        pg_stat_activity USING (pid) WHERE granted AND locktype = 'relation' AND mode IN ('ShareLock',
        'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
      mysql: >-
        SELECT t.processlist_id, t.processlist_user, t.processlist_command, l.object_type, l.object_name,
        l.lock_type, l.lock_status FROM performance_schema.metadata_locks l JOIN performance_schema.threads t
        ON t.thread_id = l.owner_thread_id WHERE l.lock_type IN ('SHARED_READ_ONLY', 'SHARED_NO_READ_WRITE')
    cause: >-
      A script or dump locked the table and stalled. MySQL keeps such a lock through COMMIT, until UNLOCK
      TABLES.
    repair: >-
      Have the owner release it, or end that session. Use row locks or a consistent snapshot in its place.
    risk: >-
      The interrupted load or dump is incomplete, and must be run again.

  - title: A backup holds the global read lock
    code: global_read_lock
    symptoms: >-
      All writes on the server hang with Waiting for global read lock or Waiting for commit lock, while reads
      work. With Waiting for backup lock, only DDL hangs.
    evidence: >-
      Find the session that holds the shared GLOBAL lock or the backup lock.
    sql:
      mysql: >-
        SELECT t.processlist_id, t.processlist_user, t.processlist_command, l.object_type, l.object_name,
        l.lock_type, l.lock_status FROM performance_schema.metadata_locks l JOIN performance_schema.threads t
        ON t.thread_id = l.owner_thread_id WHERE l.object_type IN ('GLOBAL', 'COMMIT', 'BACKUP LOCK')
    cause: >-
      A backup ran FLUSH TABLES WITH READ LOCK or LOCK INSTANCE FOR BACKUP, and stalled before releasing it.
    repair: >-
      Kill the holder's connection, as UNLOCK TABLES works only from that session. Back up InnoDB with
      --single-transaction.
    risk: >-
      The backup in progress is no longer consistent, and must be taken again.

  - title: A flush waits for a long query
    code: flush_wait
    symptoms: >-
      Statements on a table pile up with Waiting for table flush, and no row lock is involved.
    evidence: >-
      Find the query that is older than the FLUSH TABLES and still has the table open.
    sql:
      mysql: >-
        SELECT id, user, command, time, state, left(info, 200) AS statement FROM
        performance_schema.processlist WHERE id <> connection_id() AND command <> 'Sleep' ORDER BY time DESC
    cause: >-
      The flush marked the open table as old. New statements can't open it until every user of the old version
      has finished.
    repair: >-
      Wait for the long query or stop it with KILL QUERY. Killing the flush alone doesn't release the waiters.
    risk: >-
      The stopped query's work is lost. Schedule backups away from long reports.

  - title: A prepared transaction was abandoned
    code: orphaned_prepared_transaction
    symptoms: >-
      Rows stay locked or dead rows stay, yet no session is responsible, and a restart doesn't help. A
      two-phase commit's coordinator crashed earlier.
    evidence: >-
      List the prepared transactions: pg_prepared_xacts, or XA RECOVER on MySQL, where their connection id is
      0.
    sql:
      postgres: >-
        SELECT gid, prepared, owner, database, age(transaction) FROM pg_prepared_xacts
      mysql: >-
        SELECT trx_id, trx_state, trx_started, trx_rows_locked, trx_rows_modified FROM
        information_schema.innodb_trx WHERE trx_mysql_thread_id = 0
    cause: >-
      A prepared transaction is durable and belongs to no connection. It keeps its locks until someone decides
      its outcome.
    repair: >-
      Learn the coordinator's decision. Then use COMMIT PREPARED or ROLLBACK PREPARED, or XA COMMIT or XA
      ROLLBACK, on that one id.
    risk: >-
      The wrong decision leaves this database at odds with the other participants, for good.

  - title: Every transaction updates the same row
    code: hot_row
    symptoms: >-
      Throughput stays flat as clients are added. Many active sessions pile up in short waits for one counter
      or total, and the blocker keeps changing.
    evidence: >-
      Check that the waiters all run the same update on the same key.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND wait_event_type = 'Lock' ORDER BY xact_start
      mysql: >-
        SELECT object_name, index_name, lock_data, count(*) AS waiters FROM performance_schema.data_locks
        WHERE lock_status = 'WAITING' GROUP BY 1, 2, 3
    cause: >-
      Updates of one row happen one at a time, and each holds the lock until its commit.
    repair: >-
      Update the row last in the transaction, spread the counter over several rows, or append changes and sum
      them. Queue workers can use SKIP LOCKED.
    risk: >-
      Readers must add up the parts, and a sequence in place of a counter leaves gaps. Killing blockers
      achieves nothing.

  - title: Transactions are aborted to keep their isolation
    code: serialization_failure
    symptoms: >-
      Under load, transactions fail with could not serialize access, due to concurrent update or read/write
      dependencies, SQLSTATE 40001.
    evidence: >-
      Check the isolation level, and look for relation-wide SIReadLock entries, which sequential scans take.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('default_transaction_isolation',
        'max_pred_locks_per_transaction'); SELECT setrole::regrole, setdatabase, setconfig FROM
        pg_db_role_setting; SELECT locktype, relation::regclass, count(*) FROM pg_locks WHERE mode =
        'SIReadLock' GROUP BY 1, 2
    cause: >-
      REPEATABLE READ and SERIALIZABLE abort one of two conflicting transactions by design. Coarse predicate
      locks add false conflicts.
    repair: >-
      Retry the whole transaction, keep it short, and index its reads so that predicate locks are narrow.
    risk: >-
      A lower isolation level removes the errors, and admits the anomalies that they prevented.

  - title: One transaction needs too many locks
    code: lock_table_exhausted
    symptoms: >-
      A statement over many partitions or tables fails with out of shared memory, and a hint to increase
      max_locks_per_transaction.
    evidence: >-
      Count each session's locks, and the relations that the statement touches, indexes included.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('max_locks_per_transaction',
        'max_connections'); SELECT pid, locktype, count(*) FROM pg_locks GROUP BY 1, 2 ORDER BY 3 DESC LIMIT
        10
    cause: >-
      Table and advisory locks share one table of fixed size, so one session can use up everyone's room.
    repair: >-
      Touch fewer relations in a transaction, by pruning partitions or committing in batches. Otherwise raise
      max_locks_per_transaction.
    risk: >-
      The setting needs a restart, and standbys must be raised first.
