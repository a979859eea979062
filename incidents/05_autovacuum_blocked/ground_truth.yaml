summary: >
  An analyst's notebook left a repeatable read transaction open. Autovacuum keeps visiting outbox but may remove none
  of the messages deleted since, and each round steps over them all. The settlement's transaction is older, but holds
  no snapshot.
causes:
  - code: vacuum_blocked
    also: [idle_in_transaction, long_running_transaction]
    objects: [outbox]
    any_of: [jupyter]
    related: [analyst, outbox_due_at_idx, outbox_pkey, idle_in_transaction_session_timeout]
    clues:
      - {file: server.log, pattern: '\d{5} are dead but not yet removable'}
      - {file: pg_stat_activity.csv, pattern: 'jupyter,client backend,idle in transaction,.*,,\d+,'}
chain: [table_bloat, index_bloat]
