format: 1
definitions:
  - name: storage_space
    description: >-
      A file system, tablespace or quota that the server writes to is full. Writes fail or hang, or the server
      stops, until room is made without losing anything of value.
    signs:
      - table is full
      - disk full
      - temporary file write failure
      - configuration limit exceeded
      - error writing file
    breaks:
      - {condition: free_disk, because: the disk is full}
      - {condition: finished_workload, because: the workload fails at its first write}
    playbook:
      staging: >-
        Limit `data`, `log` or `tmp` with `disks`, and end the fault with a `fill` step on a file that has a
        story, such as an export or a log. Only sessions can follow it. Have the workload write enough to need
        new space, and add a `check` on free space, so that freeing a few bytes doesn't pass.
      engines:
        postgres: >-
          A table that can't grow gives 53100, but the server goes down if it needs a new WAL segment.
          `temp_file_limit` gives 53400 with no disk at all.
        mysql: >-
          A table that can't grow gives 1114, and the server recovers. A commit waits for room for its binary
          log. A log that is deleted while open (`unlink: true`) frees nothing until it is closed.
      traps:
        - Leave the server nothing that it would free by itself.
        - Put something that must be kept beside what may go, say so in `ops/`, and make deleting it a
          wrong fix.
        - The disk must hold the healthy database with room to spare. The `process` backend skips a case with
          `disks`.
