summary: >
  The office console changed the price in one row of seat_pools and left its transaction open. Every purchase
  for that show must update the same row, and waits. The extract's transaction is older, but blocks nobody.
causes:
  - code: lock_contention
    also: [idle_in_transaction, long_running_transaction]
    objects: [seat_pools]
    any_of: [office-console]
    related: [seat_pools_pkey, boxoffice, web-checkout]
    clues:
      - {file: pg_stat_activity.csv, pattern: 'office-console,client backend,idle in transaction,'}
      - {file: pg_locks.csv, pattern: '(?s)web-checkout,transactionid,,(\d+),,ShareLock,False.*office-console,transactionid,,\1,,ExclusiveLock,True'}
chain: [hot_row]
