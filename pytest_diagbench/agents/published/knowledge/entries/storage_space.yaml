format: 1
entries:
  - title: The data or WAL volume is full
    code: disk_full
    symptoms: >-
      Writes fail with could not extend file, no space left on device, SQLSTATE 53100. If the disk of the WAL
      is full, the server panics and stops.
    evidence: >-
      Use df for space and inodes, and du to see whether tables, WAL, temporary files, logs or foreign files
      grew.
    sql:
      postgres: >-
        SELECT datname, pg_size_pretty(pg_database_size(oid)) FROM pg_database; SELECT
        pg_size_pretty(sum(size)) AS wal FROM pg_ls_waldir()
    cause: >-
      Something grew without a bound, and the full disk is often only the consequence of a slot, failed
      archiving or a forgotten dump.
    repair: >-
      Add space or remove files that are known to be disposable, and then stop the growth at its source.
    risk: >-
      Never delete from pg_wal or the data folders. DELETE frees no space, and VACUUM FULL needs more.

  - title: MySQL's volume is full
    code: disk_full
    symptoms: >-
      Writes fail with error 1114, the table is full, or OS error 28, no space left on device. Commits hang
      while the log says that the disk is full.
    evidence: >-
      Use df and du on the data and temporary folders, and compare tables, binary logs, undo, logs and foreign
      files.
    sql:
      mysql: >-
        SELECT file_name, total_extents * extent_size AS bytes FROM information_schema.files ORDER BY 2 DESC
        LIMIT 10; SELECT @@global.datadir, @@global.tmpdir
    cause: >-
      A tablespace or log can't grow. Writes to the binary log wait and retry until there is room.
    repair: >-
      Add space, purge binary logs that nothing needs with PURGE BINARY LOGS, or remove disposable files. Then
      stop the growth.
    risk: >-
      Deleting ibdata, redo or undo files destroys the instance. OPTIMIZE TABLE needs free space itself.

  - title: A query exceeds its temporary space
    code: temp_space_limit
    symptoms: >-
      A large sort or join fails because its temporary file size exceeds temp_file_limit, or on MySQL because
      a table in the temporary folder is full.
    evidence: >-
      Compare the limit with the spill, and check whether the plan should need so much.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('temp_file_limit',
        'temp_tablespaces', 'work_mem'); SELECT setrole::regrole, setdatabase, setconfig FROM
        pg_db_role_setting; SELECT calls, rows, temp_blks_written, left(query, 300) AS query FROM
        pg_stat_statements ORDER BY 3 DESC LIMIT 10
      mysql: >-
        SELECT @@global.tmpdir, @@global.innodb_temp_data_file_path, @@global.innodb_temp_tablespaces_dir;
        SELECT id, size, state, purpose FROM information_schema.innodb_session_temp_tablespaces
    cause: >-
      The limit or volume is too small for legitimate work, or a bad join makes a huge intermediate result.
    repair: >-
      Fix the query or add an index if the spill is needless. Otherwise raise the limit for that role, or give
      temporary files a larger volume.
    risk: >-
      With no limit, one query can fill the disk for everyone.

  - title: A tablespace has reached its cap
    code: tablespace_full
    symptoms: >-
      Inserts into InnoDB tables fail with error 1114, the table is full, while the file system has free
      space.
    evidence: >-
      Look for a data file without autoextend or with a max size, and for the tables that live in it.
    sql:
      mysql: >-
        SELECT @@global.innodb_data_file_path, @@global.innodb_file_per_table; SELECT name, space_type FROM
        information_schema.innodb_tables WHERE space_type <> 'Single'
    cause: >-
      The system tablespace has a fixed or maximum size, and tables were created inside it.
    repair: >-
      Move the table out with ALTER TABLE ... TABLESPACE = innodb_file_per_table, or raise the cap and
      restart.
    risk: >-
      A size in innodb_data_file_path that doesn't match the existing file keeps the server from starting.

  - title: Server logs fill the disk
    code: log_files_fill_disk
    symptoms: >-
      Free space falls steadily while the data doesn't grow, and the log folder holds very large files.
    evidence: >-
      Find the largest log, what repeats in it, and whether it is rotated.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('logging_collector',
        'log_directory', 'log_rotation_size', 'log_statement', 'log_min_duration_statement')
      mysql: >-
        SELECT @@global.general_log, @@global.general_log_file, @@global.slow_query_log_file,
        @@global.long_query_time, @@global.log_error_verbosity
    cause: >-
      Verbose logging or a repeating error writes without limit, and nothing removes old logs.
    repair: >-
      Stop the flood at its source, then archive or truncate the text logs and set up rotation.
    risk: >-
      A deleted file keeps its space while the server has it open. WAL, redo and binary logs are not text
      logs, and must not be removed.
