summary: >
  The server was started with a soft limit of 3 MiB on the size of a file, and the heap of readings has reached it.
  Each running process has its own copy of the limit, the checkpointer included.
causes:
  - code: file_size_limit
    objects: [readings]
    any_of: [fsize, RLIMIT_FSIZE, ulimit]
    related: [limits, etc/limits]
    clues:
      - {file: server.log, pattern: 'could not extend file .*File too large'}
