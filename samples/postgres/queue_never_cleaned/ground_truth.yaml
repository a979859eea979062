summary: >
  An abandoned export's open cursor holds a snapshot, so the finished rows of work_queue can't be removed. Autovacuum is
  also off for that table, so nothing would remove them once the snapshot had gone.
causes:
  - code: vacuum_blocked
    also: [idle_in_transaction, long_running_transaction]
    objects: [work_queue]
    any_of: [title-export]
    related: [marketing, idle_in_transaction_session_timeout]
  - code: autovacuum_disabled
    objects: [work_queue]
    any_of: [autovacuum_enabled]
chain: [table_bloat, index_bloat]
