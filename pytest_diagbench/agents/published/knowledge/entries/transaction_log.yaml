format: 1
entries:
  - title: WAL volume forces checkpoints
    code: frequent_checkpoints
    symptoms: >-
      Writes stall in waves, and the log says that checkpoints are occurring too frequently. WAL holds many
      full-page images.
    evidence: >-
      Compare requested checkpoints with timed ones.
    sql:
      postgres: >-
        SELECT checkpoints_timed, checkpoints_req, buffers_checkpoint FROM pg_stat_bgwriter; SELECT
        wal_records, wal_fpi, wal_bytes FROM pg_stat_wal; SELECT name, setting, unit, source FROM pg_settings
        WHERE name IN ('max_wal_size', 'checkpoint_timeout', 'checkpoint_completion_target')
    cause: >-
      max_wal_size is reached long before checkpoint_timeout. After each checkpoint, the first change to a
      page logs all of it, which fills WAL faster still.
    repair: >-
      Raise max_wal_size until most checkpoints are timed, and reload.
    risk: >-
      WAL takes more disk and crash recovery takes longer. Turning off full_page_writes or fsync risks
      corruption.

  - title: The redo log is too small
    code: frequent_checkpoints
    symptoms: >-
      Write throughput drops to nothing in bursts. The error log warns that threads are unable to reserve
      space in the redo log, or that the checkpointer lags.
    evidence: >-
      Compare the redo in use with its capacity, and check for waits on the log buffer.
    sql:
      mysql: >-
        SELECT @@global.innodb_redo_log_capacity, @@global.innodb_log_buffer_size,
        @@global.innodb_io_capacity; SELECT * FROM performance_schema.global_status WHERE variable_name IN
        ('Innodb_redo_log_logical_size', 'Innodb_log_waits', 'Innodb_buffer_pool_pages_dirty')
    cause: >-
      Redo can be reused only once its pages are flushed, so a nearly full log makes writers wait for
      flushing.
    repair: >-
      Raise innodb_redo_log_capacity with SET PERSIST, which takes effect online.
    risk: >-
      It takes more disk and lengthens crash recovery. Disabling the redo log makes a crash unrecoverable.

  - title: WAL archiving fails
    code: archiving_failure
    symptoms: >-
      pg_wal grows without bound, and the log repeats that the archive command failed.
    evidence: >-
      Check the archiver's last failure, and the command's own error in the log.
    sql:
      postgres: >-
        SELECT * FROM pg_stat_archiver; SELECT name, setting, unit, source FROM pg_settings WHERE name IN
        ('archive_mode', 'archive_command', 'archive_library'); SELECT count(*) AS waiting FROM
        pg_ls_archive_statusdir() WHERE name LIKE '%.ready'
    cause: >-
      A segment is kept until it has been archived, and the destination is full, missing or not writable, or
      the command is wrong.
    repair: >-
      Repair the destination or the command and reload. The archiver catches up, and a checkpoint then
      recycles the segments.
    risk: >-
      A command that only returns success breaks point-in-time recovery. Deleting files from pg_wal can
      destroy the cluster.

  - title: A setting keeps too much WAL
    code: log_retention
    symptoms: >-
      pg_wal is large and stays so after checkpoints, though archiving works and no slot lags.
    evidence: >-
      Compare the folder's size with the retention settings.
    sql:
      postgres: >-
        SELECT count(*), pg_size_pretty(sum(size)) FROM pg_ls_waldir(); SELECT name, setting, unit, source
        FROM pg_settings WHERE name IN ('wal_keep_size', 'min_wal_size', 'max_wal_size')
    cause: >-
      wal_keep_size or min_wal_size reserves more than the disk can spare.
    repair: >-
      Lower the setting, reload and run CHECKPOINT. Segments that were already recycled go only as they are
      used.
    risk: >-
      A standby that has no slot and falls further behind needs the archive or a new base backup.

  - title: Binary logs pile up
    code: log_retention
    symptoms: >-
      The data disk fills with numbered binlog files while the tables stay the same size.
    evidence: >-
      List the binary logs and the expiry settings, and find the oldest file that any replica or backup still
      needs.
    sql:
      mysql: >-
        SELECT @@global.log_bin, @@global.binlog_expire_logs_seconds, @@global.binlog_expire_logs_auto_purge;
        SHOW REPLICAS
    cause: >-
      Expiry is off, or longer than the disk allows at this rate of writes. The default is 30 days.
    repair: >-
      Run PURGE BINARY LOGS TO the oldest file that is needed, and persist a suitable
      binlog_expire_logs_seconds.
    risk: >-
      Purged logs are lost to replicas and to point-in-time recovery. Removing the files by hand leaves their
      index wrong.

  - title: Each commit is slow
    code: slow_commit
    symptoms: >-
      Small writes take a constant extra time, nearly all of it in COMMIT, while reads are fast. Waits are on
      WALSync or WALWrite, or in waiting for handler commit.
    evidence: >-
      Check for a configured commit delay, and compare the number of flushes with the rows written.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('commit_delay', 'commit_siblings',
        'synchronous_commit', 'wal_sync_method'); SELECT wal_write, wal_sync, wal_sync_time FROM pg_stat_wal
      mysql: >-
        SELECT @@global.binlog_group_commit_sync_delay, @@global.binlog_group_commit_sync_no_delay_count,
        @@global.sync_binlog, @@global.innodb_flush_log_at_trx_commit
    cause: >-
      A commit waits for the log to reach the disk, and for any group commit delay. Committing each row pays
      that each time.
    repair: >-
      Remove a delay that the concurrency doesn't justify, and commit rows in batches.
    risk: >-
      Relaxing synchronous_commit, sync_binlog or innodb_flush_log_at_trx_commit loses acknowledged
      transactions in a crash.

  - title: A transaction outgrows the binary log cache
    code: transaction_too_large
    symptoms: >-
      A bulk change fails with error 1197, multi-statement transaction required more than
      max_binlog_cache_size bytes of storage. Small ones work.
    evidence: >-
      Compare the limit with the rows changed times their size, counting both images of an update.
    sql:
      mysql: >-
        SELECT @@global.max_binlog_cache_size, @@global.binlog_cache_size, @@global.binlog_row_image; SELECT *
        FROM performance_schema.global_status WHERE variable_name IN ('Binlog_cache_use',
        'Binlog_cache_disk_use')
    cause: >-
      A transaction's row events are buffered until it commits, and the buffer has a cap.
    repair: >-
      Split the change into batches, or raise max_binlog_cache_size if it is unreasonably low.
    risk: >-
      Batches aren't atomic together. Skipping the binary log makes replicas diverge.
