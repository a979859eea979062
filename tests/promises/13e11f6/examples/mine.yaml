format: 1
definitions:
  - name: hot_counter
    category: concurrency
    description: Every order updates one row of a counter table, so checkouts queue behind the slowest of them.
    signs: [lock wait timeout, lock not available]
    playbook:
      staging: Update the counter in a trigger, and hold one checkout open.
      engines: {mysql: The waiters are in performance_schema.data_lock_waits.}
      traps: [Invoice numbers must stay free of gaps.]
