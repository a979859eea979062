format: 1
entries:
  - title: The disk is saturated by the server's own work
    code: io_saturation
    symptoms: >-
      Everything that touches the disk is slow, with high I/O wait and little CPU use. Sessions wait for data
      file reads, writes or syncs.
    evidence: >-
      Find which statements, files or background processes do the most I/O.
    sql:
      postgres: >-
        SELECT backend_type, context, sum(reads) AS reads, sum(writes) AS writes, sum(fsyncs) AS fsyncs FROM
        pg_stat_io GROUP BY 1, 2 HAVING sum(reads) + sum(writes) > 0; SELECT calls, rows, shared_blks_read,
        left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC LIMIT 10
      mysql: >-
        SELECT file_name, sum_number_of_bytes_read, sum_number_of_bytes_write, sum_timer_wait FROM
        performance_schema.file_summary_by_instance ORDER BY sum_timer_wait DESC LIMIT 10; SELECT
        @@global.innodb_io_capacity, @@global.innodb_io_capacity_max
    cause: >-
      Scans, spills, maintenance or flushing ask for more than the device or its quota can deliver, so all
      requests queue.
    repair: >-
      Cut the largest consumer with an index, a throttle or another schedule before buying faster storage.
    risk: >-
      Stopping vacuum or flushing only defers the work, and turning off syncs risks the data.

  - title: Updates write far more than they change
    code: write_amplification
    symptoms: >-
      Small updates produce much WAL and index growth, and few of them are HOT updates.
    evidence: >-
      Compare n_tup_hot_upd with n_tup_upd, and see whether a changed column is indexed or the values change
      at all.
    sql:
      postgres: >-
        SELECT relname, n_tup_upd, n_tup_hot_upd, n_tup_newpage_upd FROM pg_stat_user_tables ORDER BY
        n_tup_upd DESC LIMIT 10; SELECT calls, rows, wal_bytes, left(query, 300) AS query FROM
        pg_stat_statements ORDER BY 3 DESC LIMIT 10
    cause: >-
      An update writes a new row version. If an indexed column changed or the page is full, every index gets a
      new entry too.
    repair: >-
      Skip updates that change nothing, drop a needless index on the changing column, and lower the table's
      fillfactor.
    risk: >-
      A new fillfactor applies to existing pages only after a rewrite, and the index may serve some query.

  - title: Small changes write much redo and binary log
    code: write_amplification
    symptoms: >-
      Bytes written far exceed the data that changed. Tables have random primary keys, many indexes, or large
      columns beside a counter.
    evidence: >-
      Compare the bytes logged and pages written with the rows changed, and check the row image.
    sql:
      mysql: >-
        SELECT @@global.binlog_row_image, @@global.binlog_row_value_options; SELECT * FROM
        performance_schema.global_status WHERE variable_name IN ('Innodb_os_log_written',
        'Innodb_data_written', 'Innodb_rows_updated', 'Innodb_rows_inserted')
    cause: >-
      Random keys dirty and split pages all over the clustered index, and a full row image logs every column
      twice for each update.
    repair: >-
      Use ascending keys, keep large values apart from changing ones, and consider binlog_row_image NOBLOB or
      MINIMAL.
    risk: >-
      Change-data consumers may need full images. Turning off the doublewrite buffer risks torn pages.

  - title: Another process uses up the disk
    code: external_io_pressure
    symptoms: >-
      Commits and reads slow down at times while the database's own load and plans are unchanged. The device
      is busy.
    evidence: >-
      Compare the server's I/O with the device's, and look at each process's I/O on the host.
    sql:
      postgres: >-
        SELECT sum(reads) AS reads, sum(writes) AS writes, sum(read_time) AS read_ms, sum(fsync_time) AS
        fsync_ms FROM pg_stat_io
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Innodb_data_read',
        'Innodb_data_written', 'Innodb_data_pending_reads', 'Innodb_data_pending_fsyncs')
    cause: >-
      A backup, copy or another tenant shares the device and takes its bandwidth.
    repair: >-
      Throttle, reschedule or move that process, with its owner's agreement.
    risk: >-
      Tuning the database won't help, and killing an unknown process may ruin a backup.
