summary: >
  The maintenance left two things behind: default_transaction_read_only is still on for the database, and the
  engineer's psql still holds a SHARE lock on bundles in an open transaction.
causes:
  - code: read_only_mode
    objects: [default_transaction_read_only]
    related: [appdb]
  - code: explicit_table_lock
    also: [idle_in_transaction, lock_contention, long_running_transaction]
    objects: [bundles]
    any_of: [psql]
    related: [admin]
