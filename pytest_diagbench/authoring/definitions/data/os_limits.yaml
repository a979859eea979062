format: 1
definitions:
  - name: os_limits
    description: >-
      The server runs into a limit that the operating system sets, such as on open files or the size of a
      file, or may not use one of its own files. Its own settings look sound.
    signs:
      - open file errno
      - create file errno
      - insufficient resources
      - io error
      - too many connections
      - table is full
    breaks:
      - {condition: finished_workload, because: the workload is refused at the limit}
    playbook:
      staging: >-
        Use a `limits` step with `open_files` or `file_size`, before any step that opens a session, since it
        restarts the server. With `hard: false`, `prlimit` can repair it live. With `hard: true`, the repair
        edits `$DB_ROOT/etc/limits` and restarts, which needs `allow: [restart]`. Use an `error` symptom.
      engines:
        postgres: >-
          A table that reaches `file_size` fails with "File too large"; match it with `message`. The server
          closes and reopens files to stay within `open_files`, so that limit seldom shows.
        mysql: >-
          The server raises a soft limit on open files by itself, so use `hard: true`. It then lowers
          `max_connections` and its table cache at start-up, and says so only in its log. Fill the slots to
          get 1040.
      traps:
        - "`file_size` holds for logs too. Keep it above the largest file that the server writes on starting."
        - There is no limit on processes to stage.
