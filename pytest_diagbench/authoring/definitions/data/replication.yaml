format: 1
definitions:
  - name: replication
    description: >-
      A replica or another consumer of changes has stopped, lags, has diverged or is gone. Readers see old
      data, or the primary waits for it or keeps its log for it.
    signs:
      - standby canceling queries
      - WAL replication
      - receive data from the sending server
      - read only sql transaction
      - fatal error reading binary log from source
      - data from a replication connection
    playbook:
      staging: >-
        Set `replica: true`. Steps and checks reach it with `as: admin@replica`, the workload with `--
        session: NAME@replica`, and fixes with `on-replica`. Stop or obstruct the replica, write on the
        primary, and use a `check` that counts what the replica lacks, with `settle`.
      engines:
        postgres: >-
          The standby streams through the slot `standby_1`. A reader there holds up the replay of an exclusive
          lock while `max_standby_streaming_delay` is -1. An absent synchronous standby or an abandoned slot
          needs no replica at all.
        mysql: >-
          The replica uses GTIDs and is `read_only`, which doesn't stop `admin`. A stray row there stops the
          applier at the primary's next insert of that key. Run all DDL before the replica stops, or its text
          stays in the binary log.
      traps:
        - Measure lag in rows or bytes. Seconds depend on the host.
        - Skipping a transaction clears the error and leaves the replica different. Make that a wrong fix.
        - A workload that names the replica can't be rewritten.
