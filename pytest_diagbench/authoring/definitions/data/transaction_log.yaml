format: 1
definitions:
  - name: transaction_log
    description: >-
      The write-ahead, redo or binary log can't be flushed, archived or recycled as it should, or a
      transaction outgrows it. Commits stall or fail, or the log grows without end.
    workloads: [oltp]
    signs:
      - transaction required max_binlog_cache_size
      - binary logging not possible
      - automatic WAL checkpoints
      - switch to the next WAL file
      - write and flush logs
      - disk full
    playbook:
      staging: >-
        Let the fault break what recycles the log, or lower a limit on it, and then write enough to show it.
        Use a `check` on the log that is retained or waiting, with `settle`, or `error` for a refused
        transaction. Add `disks` only if the volume is to fill.
      engines:
        postgres: >-
          Put `archive_mode` in `settings`, since it needs a restart, and break `archive_command` or its
          target. An unused slot retains WAL too. pg_switch_wal() after a small write makes a new segment.
        mysql: >-
          A transaction over `max_binlog_cache_size` gives 1197. The harness erases the binary log after the
          fault's closed steps, so old logs that they wrote won't be there.
      traps:
        - Flushes cost almost nothing on the server's file system. Don't stage slow commits by time.
        - Turning off syncing or logging is damage, and deleting log files loses data. Both make good wrong
          fixes.
