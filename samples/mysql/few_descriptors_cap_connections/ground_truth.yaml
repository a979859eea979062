summary: >
  The new machine allows the server 840 open files, so at start-up it cut max_connections from the configured 300
  to 30. The tills leak nothing. 840 descriptors are enough for all of them, so the variable can be raised at once.
causes:
  - code: open_file_limit
    objects: [max_connections]
    any_of: [open_files_limit, nofile, RLIMIT_NOFILE]
    related: [table_open_cache, ulimit, limits, etc/limits, till]
    clues:
      - {file: server.log, pattern: 'Changed limits: max_open_files: 840'}
chain: [connection_exhaustion]
