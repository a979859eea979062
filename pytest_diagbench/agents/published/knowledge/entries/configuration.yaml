format: 1
entries:
  - title: Planner costs don't match the hardware
    code: wrong_planner_cost
    symptoms: >-
      Many queries changed to a Seq Scan at once, although their indexes are valid and row estimates are
      accurate.
    evidence: >-
      Compare the cost settings with their defaults at every scope, and the plan with one made under the
      defaults.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('random_page_cost',
        'seq_page_cost', 'cpu_tuple_cost', 'cpu_index_tuple_cost', 'effective_cache_size'); SELECT
        setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting; SELECT spcname, spcoptions FROM
        pg_tablespace
    cause: >-
      A high random_page_cost or a tiny effective_cache_size makes index access look dearer than it is.
    repair: >-
      Reset the value where it was set: server, database, role or tablespace. The default random_page_cost is
      4, and values near 1.1 suit solid-state disks.
    risk: >-
      All plans in that scope are affected. More indexes, or enable_seqscan off, leave the cause in place.

  - title: The optimizer's cost tables were edited
    code: wrong_planner_cost
    symptoms: >-
      Many queries prefer a table scan or an odd join order, with sound statistics and no hints. The plans'
      costs look out of scale.
    evidence: >-
      Look for a cost_value that isn't NULL in the two cost tables.
    sql:
      mysql: >-
        SELECT cost_name, cost_value, default_value FROM mysql.server_cost; SELECT cost_name, cost_value,
        default_value FROM mysql.engine_cost
    cause: >-
      Overridden constants misprice page reads against the evaluation of rows.
    repair: >-
      Set cost_value back to NULL and run FLUSH OPTIMIZER_COSTS.
    risk: >-
      Only sessions that start afterwards use the new costs, and every schema's plans may change.

  - title: An optimizer feature is switched off
    code: planner_feature_disabled
    symptoms: >-
      Plans avoid an obvious index scan or join method across many queries. On PostgreSQL a cost above ten
      billion marks a disabled node that had to be used.
    evidence: >-
      Compare the enable_ settings or optimizer_switch with their defaults, as the application's account sees
      them.
    sql:
      postgres: >-
        SELECT name, setting, source FROM pg_settings WHERE name LIKE 'enable\_%' AND setting <> boot_val;
        SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.optimizer_switch, @@global.init_connect
    cause: >-
      A switch that was turned off to steer one query was left off for the server, database or role.
    repair: >-
      Restore the default at the scope where it was changed, and tune that one query by itself.
    risk: >-
      The query that the switch was meant for may regress. Open connections can keep the old value.

  - title: A timeout cancels legitimate work
    code: timeout_too_short
    symptoms: >-
      Statements fail after the same short time: canceling statement due to statement timeout or lock timeout,
      or error 3024, maximum statement execution time exceeded. Idle connections may be dropped.
    evidence: >-
      Compare the timeout in each scope with the statement's normal duration, and check that the statement
      hasn't become slower.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('statement_timeout',
        'lock_timeout', 'idle_in_transaction_session_timeout', 'idle_session_timeout'); SELECT
        setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.max_execution_time, @@global.innodb_lock_wait_timeout, @@global.lock_wait_timeout,
        @@global.wait_timeout, @@global.net_write_timeout
    cause: >-
      The limit was set for another workload or in the wrong unit. statement_timeout and max_execution_time
      count milliseconds.
    repair: >-
      Raise it to fit the work, in the narrowest scope that applies. A role's or database's value overrides
      the server's.
    risk: >-
      Removing the limit everywhere lets runaway queries run. If the statement has regressed, the timeout is
      only the messenger.

  - title: Transactions are read-only by default
    code: read_only_mode
    symptoms: >-
      Every write fails with cannot execute in a read-only transaction, SQLSTATE 25006, while reads work.
    evidence: >-
      Make sure that the server isn't a standby, and find the scope that sets default_transaction_read_only.
    sql:
      postgres: >-
        SELECT pg_is_in_recovery(); SELECT name, setting, unit, source FROM pg_settings WHERE name IN
        ('default_transaction_read_only'); SELECT setrole::regrole, setdatabase, setconfig FROM
        pg_db_role_setting
    cause: >-
      The setting was turned on for maintenance, or by a guard against a full disk, and was left on.
    repair: >-
      Reset it in that scope, from a session that has first set it off for itself, and reload if the scope is
      the server.
    risk: >-
      The freeze may be deliberate, as during a migration, when new writes would be lost. Find out why before
      lifting it.

  - title: The server or schema is read-only
    code: read_only_mode
    symptoms: >-
      Writes fail with error 1290, the server is running with the read-only option that prevents the
      statement, or with error 3989 for one schema. Administrators may still be able to write.
    evidence: >-
      Check the read-only variables and the schema's options, and whether the server replicates from another.
    sql:
      mysql: >-
        SELECT @@global.read_only, @@global.super_read_only, @@global.transaction_read_only; SELECT * FROM
        information_schema.schemata_extensions; SELECT channel_name, host FROM
        performance_schema.replication_connection_configuration
    cause: >-
      A failover or maintenance script left the flag on.
    repair: >-
      On the true primary, turn off super_read_only and read_only, also where they are persisted, or use ALTER
      SCHEMA ... READ ONLY = 0.
    risk: >-
      Writes on a replica make it diverge. Granting CONNECTION_ADMIN or SUPER to get round the flag is a
      security hole.

  - title: Names resolve to the wrong schema
    code: wrong_search_path
    symptoms: >-
      The application is told that a relation does not exist although it does, or reads old or empty data.
      Qualified names work.
    evidence: >-
      Compare the role's search_path with the schemas that hold a table of that name, and check USAGE on them.
    sql:
      postgres: >-
        SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting; SELECT schemaname, tablename
        FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 2
    cause: >-
      The path lacks the schema, or an earlier schema has an object of the same name. Schemas without USAGE
      are skipped silently.
    repair: >-
      Set search_path for the role or database, as a list of names and not as one quoted string.
    risk: >-
      Rows may have been written to the wrong table meanwhile. Don't drop that table before they are
      reconciled.

  - title: The SQL mode refuses or changes statements
    code: wrong_sql_mode
    symptoms: >-
      Statements that used to work fail with error 1055 about GROUP BY, 1292 for a date, 1364 for a missing
      default or 1175 for safe updates. Or quotes and || change their meaning.
    evidence: >-
      Compare sql_mode and sql_safe_updates with what the application was written for. Routines and triggers
      keep the mode of their creation.
    sql:
      mysql: >-
        SELECT @@global.sql_mode, @@global.sql_safe_updates; SELECT routine_name, sql_mode FROM
        information_schema.routines WHERE routine_schema = database()
    cause: >-
      An upgrade or a configuration change added or removed a mode.
    repair: >-
      Correct the statement if it is ambiguous. Otherwise change only the one flag, and persist that.
    risk: >-
      An empty sql_mode also turns off strict checks, so that bad values are truncated silently.

  - title: The default isolation level is too strict
    code: wrong_isolation_level
    symptoms: >-
      After a configuration change, plain reads block or deadlock on MySQL, or ordinary updates fail with
      could not serialize access on PostgreSQL.
    evidence: >-
      Check the default isolation level at each scope, and that of the open transactions.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('default_transaction_isolation');
        SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.transaction_isolation; SELECT p.id, p.user, p.command, x.trx_state, x.trx_started,
        x.trx_isolation_level, x.trx_rows_locked, x.trx_rows_modified, x.trx_query FROM
        information_schema.innodb_trx x LEFT JOIN performance_schema.processlist p ON p.id =
        x.trx_mysql_thread_id ORDER BY x.trx_started
    cause: >-
      The application was written for the engine's default. Under SERIALIZABLE, InnoDB takes shared locks for
      reads in a transaction, and PostgreSQL expects retries.
    repair: >-
      Restore the level that the application expects, and let the transactions that need more ask for it.
    risk: >-
      Some invariant may depend on the stricter level. Pooled connections keep the old one until they
      reconnect.

  - title: A statement or row exceeds max_allowed_packet
    code: packet_limit
    symptoms: >-
      Large inserts or blobs fail with error 1153, a packet bigger than max_allowed_packet, or the server has
      gone away. String functions return NULL with warning 1301.
    evidence: >-
      Compare the largest statement or value with the server's limit and the client's.
    sql:
      mysql: >-
        SELECT @@global.max_allowed_packet, @@global.replica_max_allowed_packet; SELECT error_name,
        sum_error_raised, last_seen FROM performance_schema.events_errors_summary_global_by_error WHERE
        error_number IN (1153, 1301)
    cause: >-
      The server closes a connection that sends a message above the limit, which is 64 MB by default.
    repair: >-
      Raise it with SET PERSIST and reconnect, as a session's value is fixed at login. Or send smaller
      batches.
    risk: >-
      Each connection may use that much memory, and replicas and dump tools need a matching limit.

  - title: A setting cuts off or refuses large results
    code: result_size_limit
    symptoms: >-
      Lists are silently incomplete, warning 1260 says that a row was cut by GROUP_CONCAT, or error 1104 says
      that the SELECT would examine more than MAX_JOIN_SIZE rows.
    evidence: >-
      Compare the size at which results end with these limits.
    sql:
      mysql: >-
        SELECT @@global.group_concat_max_len, @@global.sql_select_limit, @@global.max_join_size,
        @@global.sql_big_selects, @@global.cte_max_recursion_depth
    cause: >-
      A session default caps the result. group_concat_max_len is only 1024 bytes unless it is raised.
    repair: >-
      Raise the one limit with SET PERSIST to fit the data, and have the application reconnect.
    risk: >-
      Truncated values may already have been stored. A refused join may really lack a condition or an index.

  - title: Prepared statements have leaked
    code: prepared_statement_limit
    symptoms: >-
      New statements fail with error 1461, can't create more than max_prepared_stmt_count statements, for
      every client.
    evidence: >-
      Compare Prepared_stmt_count with the limit, and find the connections that own most of them.
    sql:
      mysql: >-
        SELECT @@global.max_prepared_stmt_count; SELECT * FROM performance_schema.global_status WHERE
        variable_name IN ('Prepared_stmt_count'); SELECT processlist_id, processlist_user, count(*) FROM
        performance_schema.prepared_statements_instances JOIN performance_schema.threads ON thread_id =
        owner_thread_id GROUP BY 1, 2
    cause: >-
      The limit is server-wide. A client prepares statements without closing them, or pool size times cache
      size exceeds it.
    repair: >-
      Recycle the leaking connections, which frees their statements, and fix the client. Raise the limit if
      the demand is real.
    risk: >-
      With a leak, a higher limit only postpones the failure and uses more memory.

  - title: Every statement is logged
    code: excessive_logging
    symptoms: >-
      All statements are a little slower, the log grows very fast, and disk writes are high without more
      changes to data.
    evidence: >-
      Check the statement logging settings at each scope.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('log_statement',
        'log_min_duration_statement', 'log_duration', 'debug_print_plan'); SELECT setrole::regrole,
        setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.general_log, @@global.log_output, @@global.long_query_time,
        @@global.log_queries_not_using_indexes
    cause: >-
      Logging that was turned up for debugging was left on, and each statement waits for its entry to be
      written.
    repair: >-
      Turn off the general log or log_statement, and keep a sensible threshold for slow queries.
    risk: >-
      An audit rule may require the log. The binary log and WAL are not debugging logs, and must stay.

  - title: Parallel query is set too high or too low
    code: parallelism_misconfigured
    symptoms: >-
      Short queries have a Gather node and the CPU is saturated under concurrency. Or large scans launch fewer
      workers than were planned, or none.
    evidence: >-
      Compare workers planned with workers launched, and the limits with the number of cores.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('max_parallel_workers_per_gather',
        'max_parallel_workers', 'max_worker_processes', 'parallel_setup_cost', 'min_parallel_table_scan_size',
        'debug_parallel_query'); SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
    cause: >-
      Each worker is a new process. Low parallel costs start them for trivial work, and a small pool starves
      large queries.
    repair: >-
      Restore the default costs, and size the workers for the cores, by role if reports and short transactions
      share the server.
    risk: >-
      Each worker may use its own work_mem. max_worker_processes needs a restart.

  - title: A time zone or date style changes results
    code: wrong_time_zone_or_locale
    symptoms: >-
      Times are off by whole hours, daily totals fall on the wrong day, or day and month are swapped. Clients
      disagree about the same row.
    evidence: >-
      Compare the application's session settings with those that it expects.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('TimeZone', 'DateStyle',
        'client_encoding'); SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.time_zone, @@global.system_time_zone, @@global.lc_time_names,
        @@global.character_set_server
    cause: >-
      Timestamps are converted, and date strings are read, by session settings whose default has changed.
    repair: >-
      Restore the setting for the server or account, and have the application set its own explicitly.
    risk: >-
      Stored instants are usually right, and shifting them corrupts them. Only local times written in the
      meantime may need correcting.

  - title: A configuration file has an error
    code: invalid_configuration
    symptoms: >-
      The server won't start after a change, or a reload has no effect. The log names a syntax error, an
      unrecognized configuration parameter, an unknown variable or an invalid value.
    evidence: >-
      Read the last lines of the log. Check postgresql.auto.conf or mysqld-auto.cnf too, which override the
      main file.
    sql:
      postgres: >-
        SELECT sourcefile, sourceline, name, setting, error FROM pg_file_settings WHERE error IS NOT NULL
      mysql: >-
        SELECT * FROM performance_schema.persisted_variables; SELECT logged, error_code, data FROM
        performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged DESC LIMIT 15
    cause: >-
      A mistyped, removed or out-of-range setting was saved, perhaps long before the restart that exposed it.
    repair: >-
      Correct that line alone, and start or reload the server. mysqld --validate-config checks a file
      beforehand.
    risk: >-
      Replacing the whole file loses other settings, among them those for durability and replication.

  - title: init_connect fails for ordinary accounts
    code: failing_connection_hook
    symptoms: >-
      The application connects and is dropped at its first statement, with error 1184, aborted connection,
      init_connect command failed. Administrators are unaffected.
    evidence: >-
      Read init_connect, and check that the application's account may run it.
    sql:
      mysql: >-
        SELECT @@global.init_connect; SELECT * FROM performance_schema.global_status WHERE variable_name IN
        ('Aborted_connects', 'Aborted_clients'); SELECT logged, error_code, data FROM
        performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged DESC LIMIT 15
    cause: >-
      The statement runs at each login of an account without CONNECTION_ADMIN, and an error in it ends the
      connection.
    repair: >-
      Correct the statement, or grant the narrow privilege or restore the object that it needs.
    risk: >-
      Clearing it may switch off a login audit. Granting CONNECTION_ADMIN skips it and gives far too much.

  - title: A scheduled event is stopped or runs wild
    code: scheduled_job_misbehaves
    symptoms: >-
      A summary or clean-up no longer happens, or load, locks and changed rows return at fixed intervals with
      no client behind them.
    evidence: >-
      Check the scheduler, each event's status, interval and last run, and the error log.
    sql:
      mysql: >-
        SELECT @@global.event_scheduler; SELECT event_name, status, definer, interval_value, interval_field,
        last_executed, event_definition FROM information_schema.events
    cause: >-
      The scheduler or event was left disabled, or its interval is shorter than its run time, so that runs
      overlap.
    repair: >-
      Enable or reschedule that event with ALTER EVENT, and guard it against overlapping runs.
    risk: >-
      Turning the scheduler on or off affects all events. A clean-up that has long been stopped may delete a
      great deal at once.

  - title: The database behaves as intended
    code: no_fault
    symptoms: >-
      An alarm or a user reports something odd, such as high memory use, idle connections, a full scan of a
      small table or a refused write, but response times and results are normal.
    evidence: >-
      Look for real harm: waits, errors in valid work, or growth. Check whether a refusal is a rule doing its
      job.
    sql:
      postgres: >-
        SELECT state, wait_event_type, count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'
        GROUP BY 1, 2
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Threads_running',
        'Threads_connected', 'Innodb_row_lock_current_waits', 'Slow_queries')
    cause: >-
      Caches are meant to fill, pools keep idle connections, small tables are cheapest to scan, and
      constraints refuse bad data.
    repair: >-
      Change nothing. Explain the evidence, and suggest a better alarm or a correction in the client.
    risk: >-
      Any needless change can do harm. A short sample can also miss an intermittent fault, so say what wasn't
      seen.
