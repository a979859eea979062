summary: >
  A desktop client with autocommit off updated a range of stock_levels and never committed, so picks wait
  for its row locks. The valuation's transaction is older and larger, but blocks nobody.
causes:
  - code: idle_in_transaction
    also: [lock_contention, long_running_transaction]
    objects: [stock_levels]
    any_of: [MySQLWorkbench]
    related: [stockroom, PRIMARY, autocommit]
