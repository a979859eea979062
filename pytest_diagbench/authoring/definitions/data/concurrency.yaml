format: 1
definitions:
  - name: concurrency
    description: >-
      Sessions get in each other's way. One holds a lock that others queue for, a schema change waits at the
      head of a queue, or transactions take locks in conflicting orders and are aborted.
    workloads: [oltp]
    signs:
      - deadlock
      - lock wait timeout exceeded
      - lock not available
      - serialization failure
      - wait for a lock
      - idle time in a transaction
      - lock acquired immediately NOWAIT
    needs: [open_sessions]
    playbook:
      staging: >-
        Open the holder as a `session` step that begins a transaction and takes the lock, and each waiter with
        `then: block`. Use `{kind: blocked}`. Add a harmless session that looks much the same and list it in
        `keep.sessions`, with the reason in `ops/`. For a deadlock, put the logic in routines, step two
        sessions with `-- session: NAME` lines in `workload.sql`, and use `{kind: error, code: ...}`.
      engines:
        postgres: >-
          An ALTER TABLE that waits behind any open reader blocks all later readers. Session-level advisory
          locks outlive their transaction. A deadlock is 40P01.
        mysql: >-
          An open transaction keeps its metadata locks, and FLUSH TABLES WITH READ LOCK stops all writers. At
          REPEATABLE READ a locking read of an absent key locks the gap. A deadlock is 1213.
      traps:
        - Hold a lock with an idle session, never with a sleep, since a fault must not heal by itself.
        - A session that writes and then blocks starts with BEGIN, or the rows depend on whether a repair lets
          it through.
        - Restarting and ending all sessions must fail, which a kept session sees to. Fixes look up process
          ids.
