summary: >
  On the standby, an analyst's client sits in a transaction that has read parcels. Replay needs an exclusive lock on
  that table for the release's ALTER TABLE and may wait for ever, so it stands still and new readers queue behind it.
causes:
  - code: idle_in_transaction
    also: [lock_contention, long_running_transaction, ddl_lock_queue, recovery_conflict]
    objects: [parcels]
    any_of: [DBeaver]
    related: [analyst, max_standby_streaming_delay, replica, startup]
    clues:
      - {file: replica_pg_stat_activity.csv, pattern: 'analyst,DBeaver,client backend,idle in transaction'}
      - {file: replica_replication.csv, pattern: 'streaming,relation'}
chain: [replication_lag]
