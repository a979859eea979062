format: 1
entries:
  - title: The server can't open more files
    code: open_file_limit
    symptoms: >-
      Statements or connections fail with too many open files, errno 24, or out of file descriptors. It is
      worse with many tables, partitions or sessions.
    evidence: >-
      Compare the process's descriptors under /proc with its limits there, and with the server's settings.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('max_files_per_process',
        'max_connections'); SELECT count(*) AS relations FROM pg_class WHERE relfilenode <> 0
      mysql: >-
        SELECT @@global.open_files_limit, @@global.innodb_open_files, @@global.table_open_cache,
        @@global.max_connections; SELECT * FROM performance_schema.global_status WHERE variable_name IN
        ('Open_files', 'Innodb_num_open_files')
    cause: >-
      Tables, temporary files and sockets each take a descriptor, and the process's or system's limit is below
      what the settings assume.
    repair: >-
      Raise the limit where the service is started, or lower the server's file caches to fit it.
    risk: >-
      A new limit usually needs a restart, and ulimit in your own shell doesn't affect a running server.

  - title: The server can't start a process or thread
    code: process_limit
    symptoms: >-
      New connections fail below max_connections, with could not fork new process, resource temporarily
      unavailable, or error 1135, can't create a new thread.
    evidence: >-
      Compare the user's processes and threads with its nproc limit and the control group's pids.max.
    sql:
      postgres: >-
        SELECT backend_type, count(*) FROM pg_stat_activity GROUP BY 1; SELECT name, setting, unit, source
        FROM pg_settings WHERE name IN ('max_connections', 'max_worker_processes')
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Threads_connected',
        'Threads_created', 'Connection_errors_internal'); SELECT @@global.max_connections
    cause: >-
      Each connection needs a process or thread, and the operating system's limit counts all of that user's or
      container's.
    repair: >-
      Remove stray processes, pool the connections, or raise the limit for the service.
    risk: >-
      A higher max_connections makes it worse, and more processes need more memory.

  - title: A file can't grow any further
    code: file_size_limit
    symptoms: >-
      Writes to one large table or log fail with file too large, errno 27, or a process dies of signal 25,
      though the disk has room.
    evidence: >-
      Compare the file's size with the process's Max file size under /proc, and with the file system's
      maximum.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('segment_size',
        'wal_segment_size'); SELECT relname, relpages FROM pg_class ORDER BY relpages DESC LIMIT 5
      mysql: >-
        SELECT name, file_size FROM information_schema.innodb_tablespaces ORDER BY file_size DESC LIMIT 5;
        SELECT logged, error_code, data FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning')
        ORDER BY logged DESC LIMIT 15
    cause: >-
      The server inherited a limit on file size from the shell or unit that started it.
    repair: >-
      Lift the limit where the service is started, and apply it with prlimit or a restart.
    risk: >-
      Deleting rows to stay below it loses data and only postpones the failure.

  - title: The server may not use one of its files
    code: file_permissions
    symptoms: >-
      The server won't start, or one table or log fails, with permission denied, errno 13, on a path. It
      follows a restore or a copy by another user.
    evidence: >-
      Check the owner and mode of the file and of each folder above it, and any mandatory access control.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('data_directory',
        'data_directory_mode'); SELECT spcname, pg_tablespace_location(oid) FROM pg_tablespace
      mysql: >-
        SELECT @@global.datadir, @@global.tmpdir, @@global.secure_file_priv; SELECT logged, error_code, data
        FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged DESC LIMIT 15
    cause: >-
      The path's owner or mode keeps out the server's operating system user.
    repair: >-
      Give that path back to the server's user, with the same mode as its neighbours.
    risk: >-
      Opening it to everyone exposes the data, and PostgreSQL refuses a data folder whose mode is wider than
      0750.
