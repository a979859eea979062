summary: >
  A migration's ALTER waits for the metadata lock of an inspector's extract, which may not be ended, and the tablets queue behind it. Its DROP TRIGGER
  had already committed, so the linen stock has stopped following the moves.
causes:
  - code: ddl_lock_queue
    objects: [housekeeping_tasks]
    any_of: [deploy]
    also: [lock_contention, unfinished_migration]
    related: [inspectorate, compliance, linen_moves_stock, linen_moves, linen_stock]
chain: [disabled_trigger, long_running_transaction, idle_in_transaction, inconsistent_data, stale_materialized_view]
