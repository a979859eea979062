summary: >
  The release's ALTER TABLE waits for an exclusive lock on orders behind finance's open read transaction,
  and every later statement on the table queues behind the ALTER.
causes:
  - code: ddl_lock_queue
    also: [lock_contention]
    objects: [orders]
    any_of: [deploy]
    related: [gift_note, order_summaries, month-end-export, finance, admin]
chain: [idle_in_transaction, long_running_transaction]
