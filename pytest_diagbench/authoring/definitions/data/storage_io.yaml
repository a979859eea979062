format: 1
definitions:
  - name: storage_io
    description: >-
      The server reads or writes far more bytes than the work needs, or shares its disk with something that
      does, so that I/O is what everything waits for.
    signs:
      - io error
      - duration of any statement
      - maximum statement execution time
      - automatic WAL checkpoints
      - error writing file
      - temporary file write failure
    needs: [finished_workload, free_disk]
    playbook:
      staging: >-
        Stage the volume of I/O, not its delay. Let the fault multiply what each change writes, with needless
        indexes, a trigger that copies wide rows, or logging of every statement. Use `slow` with `work` or
        `temp`, or a `check` whose script prints the bytes written for a fixed piece of work.
      engines:
        postgres: >-
          An index on a column that is often updated rules out heap-only updates, so every index is written.
          WAL volume is the difference between two readings of pg_current_wal_insert_lsn().
        mysql: >-
          Work counts rows read, so writes need a `check`. Use the growth of `Innodb_os_log_written`, of the
          binary log or of a log file. `binlog_row_image` and the general log both change the volume.
      traps:
        - The data is likely to be in the host's memory, and no disk can be throttled. Time won't show this
          fault.
        - A check must leave rows as it found them, and background flushing moves server-wide counters. Leave
          a wide margin.
