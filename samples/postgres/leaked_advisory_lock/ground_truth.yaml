summary: >
  A pooled connection took the session-level advisory lock that guards one company's invoice numbers, and the
  unlock ran on another connection. The holder sits idle with an unrelated last query, and keeps the lock.
causes:
  # An advisory lock belongs to no table, and its key can be written in many ways, so no object is asked for.
  - code: advisory_lock_leak
    any_of: [billing-worker-4]
    also: [lock_contention]
