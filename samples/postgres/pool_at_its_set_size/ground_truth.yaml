summary: >
  The idle sessions are exactly the pools that the deployment sets. None is inside a transaction, and more than half of the
  slots are free.
causes:
  - code: no_fault
