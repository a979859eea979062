summary: >
  The release's ALTER TABLE needs a brief exclusive metadata lock on bookings, which the archive's open
  transaction has read. Every later statement on the table queues behind the waiting ALTER.
causes:
  - code: ddl_lock_queue
    also: [lock_contention, long_running_transaction, idle_in_transaction]
    objects: [bookings]
    any_of: [flyway]
    related: [offsite-archive, backup, admin, arrival_note, lock_wait_timeout]
