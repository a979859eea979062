format: 1
definitions:
  - name: mvcc
    description: >-
      Old row versions pile up faster than the server removes them, because an old snapshot holds clean-up
      back or clean-up is off or throttled. Reads wade through dead rows, and tables or undo logs swell.
    signs:
      - idle time in a transaction
      - snapshot too old
      - idle session timeout
      - waits for activity on a connection
      - undo log
    needs: [open_sessions]
    playbook:
      staging: >-
        Open a `session` that takes a snapshot at REPEATABLE READ. Then let closed steps churn a queue-like
        table, leaving its live rows as they were. Have the workload read through the dead versions, with
        `{kind: slow, measure: work}`, and add a `check` on the age of the oldest snapshot or on the backlog.
        Set `settle`, since clean-up takes a while.
      engines:
        postgres: >-
          Prepared transactions and replication slots hold vacuum back too. A plain VACUUM frees no pages in
          the middle of a table, so a scan stays costly until it is rewritten. A harmless session that is held
          inside a transaction keeps its last snapshot, even at READ COMMITTED; end it with SAVEPOINT.
        mysql: >-
          Start the snapshot with START TRANSACTION WITH CONSISTENT SNAPSHOT, then insert and delete at the
          head of an index. The backlog is `trx_rseg_history_len` in information_schema.INNODB_METRICS.
      traps:
        - Vacuuming or rebuilding while the snapshot lives is the natural wrong fix. See that it fails.
        - Without something that holds it back, the server's own clean-up cures the fault.
