summary: >
  A desktop client changed scooters' comment and never committed. Its lock turns autovacuum and auto-analyze away from
  the table, and its transaction id keeps dead rows. The table has grown fortyfold, its statistics date from the night,
  when nothing was on hire, and the map's join has become a nested loop.
causes:
  - code: vacuum_blocked
    also: [idle_in_transaction, long_running_transaction, lock_contention]
    objects: [scooters]
    any_of: [DBeaver]
    related: [admin, idle_in_transaction_session_timeout]
    clues:
      - {file: server.log, pattern: 'skipping vacuum of "scooters" --- lock not available'}
      - {file: pg_locks.csv, pattern: 'DBeaver,relation,scooters,.*ShareUpdateExclusiveLock'}
      - {file: pg_stat_activity.csv, pattern: 'DBeaver,client backend,idle in transaction,'}
  - code: table_bloat
    also: [index_bloat]
    objects: [scooters]
    any_of: [scooters_pkey]
    clues:
      - {file: pg_stat_user_tables.csv, pattern: ',scooters,.*,1200,4\d{4},'}
      - {file: explain.txt, pattern: 'Seq Scan on scooters .*\n.*\n.*Rows Removed by Filter: 600\n.*shared hit=\d{4}'}
  - code: stale_statistics
    objects: [scooters]
    related: [zones, live_map]
    clues:
      - {file: explain.txt, pattern: 'on scooters .* rows=1 width.* rows=600 loops=1'}
chain: [bad_join_order, stale_visibility_map]
