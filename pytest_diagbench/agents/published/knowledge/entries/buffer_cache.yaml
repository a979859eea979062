format: 1
entries:
  - title: The working set doesn't fit in shared_buffers
    code: buffer_cache_too_small
    symptoms: >-
      Queries with good plans are slow everywhere. Many page reads miss the buffer cache, with IO waits on
      DataFileRead.
    evidence: >-
      Compare blocks read with blocks hit over an interval, and the size of the hot tables and indexes with
      shared_buffers.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('shared_buffers'); SELECT relname,
        heap_blks_read, heap_blks_hit, idx_blks_read, idx_blks_hit FROM pg_statio_user_tables ORDER BY
        heap_blks_read DESC LIMIT 10
    cause: >-
      Pages are evicted before they are needed again, so they are read over and over.
    repair: >-
      First remove needless scans and bloat. Then raise shared_buffers, to about a quarter of a dedicated
      machine's memory.
    risk: >-
      The change needs a restart. A miss may still be served by the system's cache, so a low hit ratio alone
      proves little.

  - title: The InnoDB buffer pool is too small
    code: buffer_cache_too_small
    symptoms: >-
      Queries with good plans are slow everywhere. Many page reads miss the buffer cache,
      Innodb_buffer_pool_reads climbs and no pages are free.
    evidence: >-
      Compare disk reads with read requests over an interval, and the pool with the size of the data in use.
    sql:
      mysql: >-
        SELECT @@global.innodb_buffer_pool_size; SELECT * FROM performance_schema.global_status WHERE
        variable_name IN ('Innodb_buffer_pool_reads', 'Innodb_buffer_pool_read_requests',
        'Innodb_buffer_pool_pages_free', 'Innodb_buffer_pool_wait_free')
    cause: >-
      The pool was left at its default of 128 MB, or shrunk, while the working set is larger.
    repair: >-
      Raise innodb_buffer_pool_size with SET PERSIST. It is resized online, in whole chunks.
    risk: >-
      Resizing stalls work briefly, and a pool that leaves no room for sessions leads to swapping or a kill.

  - title: A large scan evicts the hot pages
    code: cache_eviction_by_scan
    symptoms: >-
      Short queries slow down during and after a dump or report, with a burst of disk reads, and then recover
      by themselves.
    evidence: >-
      Match the slow periods with the statements that read the most pages.
    sql:
      postgres: >-
        SELECT calls, rows, shared_blks_read, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3
        DESC LIMIT 10
      mysql: >-
        SELECT @@global.innodb_old_blocks_time, @@global.innodb_old_blocks_pct; SELECT pages_made_young,
        pages_not_made_young, number_pages_read FROM information_schema.innodb_buffer_pool_stats
    cause: >-
      Pages that are read once displace those in constant use. InnoDB resists this only while
      innodb_old_blocks_time is above 0, and PostgreSQL only for large sequential scans.
    repair: >-
      Index the scan or move it to a replica or a quiet hour. On MySQL restore innodb_old_blocks_time to 1000.
    risk: >-
      A larger cache doesn't help if the scanned data is larger still, and the job may be one that must run.

  - title: Sessions contend for a few pages
    code: hot_page
    symptoms: >-
      Concurrent inserts stop scaling while the CPU is busy and no row lock waits. PostgreSQL shows LWLock
      waits on BufferContent, and InnoDB shows latch waits.
    evidence: >-
      Sample the waits several times, and see whether the statements all hit one end of an index or one tiny
      table.
    sql:
      postgres: >-
        SELECT wait_event_type, wait_event, count(*) FROM pg_stat_activity WHERE state = 'active' GROUP BY 1,
        2 ORDER BY 3 DESC
      mysql: >-
        SHOW ENGINE INNODB MUTEX; SELECT @@global.innodb_adaptive_hash_index,
        @@global.innodb_autoinc_lock_mode
    cause: >-
      Only one session at a time can change a page, and ascending keys send every insert to the same leaf.
    repair: >-
      Use fewer writers with larger batches, or spread the keys by hash partitioning.
    risk: >-
      Random keys trade this contention for more page reads and splits.

  - title: Tables are opened again and again
    code: table_cache_too_small
    symptoms: >-
      Sessions are often in the state Opening tables, and Opened_tables and Table_open_cache_overflows rise
      steadily.
    evidence: >-
      Compare the cache with concurrent connections times the tables in each statement.
    sql:
      mysql: >-
        SELECT @@global.table_open_cache, @@global.table_definition_cache, @@global.open_files_limit; SELECT *
        FROM performance_schema.global_status WHERE variable_name IN ('Open_tables', 'Opened_tables',
        'Table_open_cache_misses', 'Table_open_cache_overflows')
    cause: >-
      Each concurrent use of a table needs its own cache entry, and a small cache closes entries that are
      needed again at once.
    repair: >-
      Raise table_open_cache, and table_definition_cache if there are many tables, with SET PERSIST.
    risk: >-
      Entries take memory and can take file descriptors, so check open_files_limit.
