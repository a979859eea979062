format: 1
entries:
  - title: Sorts and hashes spill to disk
    code: work_mem_spill
    symptoms: >-
      Reports are slow and the log lists temporary files. Plans show Sort Method: external merge, or a hash
      with several batches.
    evidence: >-
      Compare the spilled size with work_mem as the application's role has it, and check that the row
      estimates are right.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('work_mem', 'hash_mem_multiplier');
        SELECT setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting; SELECT calls, rows,
        temp_blks_written, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC LIMIT 10
    cause: >-
      A sort or hash that outgrows its allowance goes on in temporary files.
    repair: >-
      Raise work_mem for that role or database; a sort needs more in memory than it took on disk. An index in
      the right order avoids the sort.
    risk: >-
      The allowance is for each plan node of each session and worker, so a large global value can exhaust
      memory.

  - title: Filesorts and hash joins spill to disk
    code: work_mem_spill
    symptoms: >-
      Large sorts or joins are slow, Sort_merge_passes climbs, and temporary files appear.
    evidence: >-
      Compare the merge passes by statement with the sizes of the sort and join buffers.
    sql:
      mysql: >-
        SELECT @@global.sort_buffer_size, @@global.join_buffer_size; SELECT count_star, sum_rows_sent,
        sum_sort_merge_passes, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10
    cause: >-
      A sort that exceeds sort_buffer_size is merged from runs on disk, and a hash join that exceeds
      join_buffer_size is split into files.
    repair: >-
      Add an index that gives the order or serves the join, sort fewer columns, or raise the buffer for that
      session or statement.
    risk: >-
      These buffers are for each session and each join, so large global values multiply.

  - title: Internal temporary tables go to disk
    code: temp_table_spill
    symptoms: >-
      GROUP BY, DISTINCT or UNION queries are slow and use a temporary table. Created_tmp_disk_tables rises
      with each run.
    evidence: >-
      Find the statements that make disk tables, and compare their intermediate results with the limits.
    sql:
      mysql: >-
        SELECT @@global.tmp_table_size, @@global.temptable_max_ram, @@global.max_heap_table_size,
        @@global.internal_tmp_mem_storage_engine, @@global.big_tables; SELECT count_star, sum_rows_sent,
        sum_created_tmp_disk_tables, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10
    cause: >-
      A temporary table moves to disk at tmp_table_size, or when all together pass temptable_max_ram. The
      MEMORY engine also obeys max_heap_table_size and can't hold TEXT.
    repair: >-
      Restore or raise the limit that applies, use the TempTable engine, or index the grouping columns.
    risk: >-
      Concurrent queries can each take the full amount, so size the limits against the machine's memory.

  - title: A sort fails for lack of buffer
    code: sort_buffer_too_small
    symptoms: >-
      A query with ORDER BY fails with error 1038, out of sort memory, often on rows with large JSON or TEXT
      values.
    evidence: >-
      Compare sort_buffer_size with the widest rows that are sorted.
    sql:
      mysql: >-
        SELECT @@global.sort_buffer_size, @@global.max_sort_length; SELECT error_name, sum_error_raised,
        last_seen FROM performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1038)
    cause: >-
      The buffer must hold a number of whole sort records, which include the selected columns.
    repair: >-
      Sort only the keys and join the wide columns afterwards, add an index for the order, or raise
      sort_buffer_size moderately.
    risk: >-
      A large global buffer can be taken by every sorting session. A lower max_sort_length changes the order
      of long values.

  - title: The server runs out of memory
    code: out_of_memory
    symptoms: >-
      Statements fail with out of memory, the host swaps, or a server process is killed by signal 9 and all
      connections drop.
    evidence: >-
      Add the shared caches to the memory for each session times the sessions, and compare that with the
      machine's or container's limit.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('shared_buffers', 'work_mem',
        'maintenance_work_mem', 'autovacuum_max_workers', 'max_connections'); SELECT setrole::regrole,
        setdatabase, setconfig FROM pg_db_role_setting
      mysql: >-
        SELECT @@global.innodb_buffer_pool_size, @@global.max_connections, @@global.sort_buffer_size,
        @@global.join_buffer_size; SELECT event_name, current_number_of_bytes_used FROM
        performance_schema.memory_summary_global_by_event_name ORDER BY 2 DESC LIMIT 10
    cause: >-
      Allowances for each session are not capped in total, so enough concurrent large queries exceed what
      exists.
    repair: >-
      Lower the per-session settings, give large ones only to the jobs that need them, and bound concurrency
      with a pool.
    risk: >-
      Too little memory makes queries spill. A restart clears the symptom only until the load returns.

  - title: A MEMORY table is full
    code: memory_table_full
    symptoms: >-
      Inserts fail with error 1114, the table is full, though the disk has room.
    evidence: >-
      Check the table's engine, and compare its size with max_data_length.
    sql:
      mysql: >-
        SELECT table_name, data_length, index_length, max_data_length FROM information_schema.tables WHERE
        engine = 'MEMORY' AND table_schema = database(); SELECT @@global.max_heap_table_size
    cause: >-
      A MEMORY table is capped by the max_heap_table_size in force when it was created or last altered, and
      its rows have a fixed length.
    repair: >-
      Convert it to InnoDB, or raise max_heap_table_size and run ALTER TABLE ... ENGINE = MEMORY so that the
      new limit applies.
    risk: >-
      A restart or TRUNCATE empties the table. A higher limit alone doesn't change an existing table.

  - title: A statement exhausts the stack
    code: stack_limit
    symptoms: >-
      A statement fails with stack depth limit exceeded, SQLSTATE 54001, or error 1436, thread stack overrun.
      Error 1456 is a procedure's recursion limit.
    evidence: >-
      Look in the error's context for a routine or trigger that repeats, or for a very deeply nested
      expression.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('max_stack_depth'); SELECT
        tgrelid::regclass, tgname, tgfoid::regproc FROM pg_trigger WHERE NOT tgisinternal
      mysql: >-
        SELECT @@global.thread_stack, @@global.max_sp_recursion_depth; SELECT error_name, sum_error_raised,
        last_seen FROM performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1436,
        1456)
    cause: >-
      Recursion or nesting is deeper than the stack allows, or the limit was set below its default.
    repair: >-
      Give the recursion a stop condition or flatten the expression. Restore the limit if it was lowered.
    risk: >-
      No limit is enough for endless recursion. max_stack_depth must stay below the system's stack size, and
      thread_stack needs a restart.
