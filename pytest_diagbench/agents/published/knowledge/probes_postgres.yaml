side_effects: |-
  (?x) \b(
    pg_(terminate|cancel)_backend | pg_reload_conf | pg_rotate_logfile | pg_promote | pg_switch_wal | pg_notify
    | pg_stat_\w*reset\w* | pg_(try_)?advisory_\w+ | pg_wal_replay_(pause|resume) | pg_backup_(start|stop)
    | pg_(create|drop|copy)_\w+ | pg_replication_(slot_advance|origin_\w+) | pg_logical_(slot_get|emit)_\w+
    | pg_file_(write|rename|unlink) | pg_truncate_visibility_map | heap_force_\w+
    | set_config | lo_export | dblink\w* | query_to_xml\w* | ts_stat
  )(?=\ \()

metrics: |
  SELECT round(blks_read::numeric / greatest(blks_hit + blks_read, 10000), 3) AS cache_miss_share,
         temp_files AS temp_spills, deadlocks,
         (SELECT coalesce(round(extract(epoch FROM max(now() - xact_start))), 0) FROM pg_stat_activity
          WHERE backend_type = 'client backend') AS oldest_transaction_seconds,
         (SELECT coalesce(round(max(n_dead_tup::numeric / (n_live_tup + n_dead_tup)), 2), 0)
          FROM pg_stat_user_tables WHERE n_dead_tup > 1000) AS dead_row_share,
         (SELECT coalesce(max(seq_tup_read / seq_scan), 0) FROM pg_stat_user_tables WHERE seq_scan > 0) AS rows_per_scan,
         (SELECT count(*) FROM pg_prepared_xacts) AS prepared_transactions,
         (SELECT count(*) FROM pg_replication_slots WHERE NOT active) AS stopped_consumers,
         (SELECT failed_count FROM pg_stat_archiver) AS archive_failures
  FROM pg_stat_database WHERE datname = current_database()

clues:
  - '(the server is not running.*)'
  - '(?:ERROR|FATAL|PANIC|WARNING):  (.*)'
  - 'LOG:  .*?(still waiting for \w+ on \w+|temporary file|checkpoints are occurring too frequently|archive command failed)'
  - '\b(idle in transaction)\b'
  - '\b((?:Lock|LWLock|IPC|IO)(?:,| \| )\w+)'
  - '(Seq Scan|Rows Removed by (?:Join )?Filter|external merge|SubPlan|Trigger for constraint|CTE Scan)'

scans:
  - pattern: 'Seq Scan on (?P<name>\w+)(?: (?P<alias>\w+))? +\(cost=[\d.]+\.\.(?P<size>[\d.]+).*(?:\n +Filter: (?P<filter>.*))?'
    smallest: 100
join: '(?:Hash Cond|Merge Cond|Join Filter): (.*)'
create_index: CREATE INDEX CONCURRENTLY ON {table} ({columns})
