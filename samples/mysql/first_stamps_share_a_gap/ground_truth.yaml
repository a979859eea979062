summary: >
  fetch_points reads FOR UPDATE a row of balances that doesn't exist yet. Both tills get a lock on the same gap,
  and each one's insert then waits for the other's.
causes:
  - code: gap_lock_contention
    also: [deadlock, wrong_isolation_level]
    objects: [fetch_points]
    any_of: [balances]
    related: [balances.card_no, save_points, transaction_isolation]
