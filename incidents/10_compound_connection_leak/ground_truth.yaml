summary: >
  The receipts service opens a connection for each receipt and abandons it inside a repeatable read transaction.
  Their snapshots keep autovacuum from removing old versions of rates, which is now ninety parts dead to one alive,
  and the board reads through them. Slots have not run out yet.
causes:
  - code: connection_leak
    also: [idle_in_transaction, long_running_transaction]
    objects: [receipts]
    related: [receipts-1, receipts-2, receipts-3, idle_in_transaction_session_timeout, max_connections]
    clues:
      - {file: pg_stat_activity.csv, pattern: '(?:.*,receipts-\d,client backend,idle in transaction,.*,,\d+,.*\n){9}'}
  - code: vacuum_blocked
    objects: [rates]
    any_of: [receipts]
    clues:
      - {file: server.log, pattern: '\d{5} are dead but not yet removable'}
  - code: table_bloat
    also: [index_bloat]
    objects: [rates]
    any_of: [rates_pkey]
    related: [rate_board]
    clues:
      - {file: pg_stat_user_tables.csv, pattern: ',rates,.*,\d{1,4},\d{5},\d+,\d+,\d{4}-'}
chain: [stale_visibility_map]
