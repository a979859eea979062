summary: The session desk is idle in a transaction, and holds a row of seats.
causes:
  - {code: idle_in_transaction, also: [lock_contention], objects: [seats], related: [desk, clerk]}
chain: [hot_row]
