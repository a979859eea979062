format: 1
engine: postgres
category: storage_space
difficulty: hard
ticket: >
  The ferry booking database went down at 04:10 and won't start. The first boat leaves at seven, and the crew has no
  list. Nothing was released this week.
disks: {data: 56MiB}
settings: {min_wal_size: 2MB, max_wal_size: 8MB}
fault:
  - shell: |
      set -e
      mkdir -p ~/backups/wal
      cat >> "$DB_ROOT/etc/postgresql.conf" <<EOF
      archive_mode = on
      archive_command = 'test ! -f $HOME/backups/wal/%f && cp %p $HOME/backups/wal/%f'
      EOF
      restart-server
      pg_basebackup --pgdata ~/backups/base --checkpoint fast --wal-method none --no-sync --no-manifest
      chmod -R a-w ~/backups
  - sql: |
      INSERT INTO bookings (id, sailing_id, reference, passengers, vehicle, pence)
      SELECT 5000 + n, 1 + n % 200, 'N' || 5000 + n, 1 + n % 4, 'car', 8900 FROM generate_series(1, 300) AS n
  # Two days of logs, with nowhere to go. The last bookings are in no data file yet.
  - shell: |
      switch() { psql -qc "SELECT pg_logical_emit_message(true, '', '')" -c 'SELECT pg_switch_wal()'; }
      for _ in 1 2 3 4 5 6 7 8; do switch; done
      psql -qc CHECKPOINT -c "UPDATE bookings SET cancelled = true WHERE id % 250 = 3"
      # A segment that the checkpointer was still preparing can leave room for the server to recover once.
      # There may then be no room for a login's cache file. A shutdown switches the segment with no login.
      while pg_ctl status >/dev/null; do
        case $(switch 2>&1) in
          *'could not write init file'*)
            stop-server
            rm -f "$PGDATA"/{global,base/*}/pg_internal.init.*
            start-server || true ;;
          # Version 18 may stay up after its recovery has failed, and never accept a connection.
          *'not yet accepting'*)
            pgrep -f '^postgres: startup' || { pg_ctl stop --mode immediate; start-server || true; } ;;
        esac
        sleep 0.05
      done
symptom:
  - {kind: down}
  - kind: check
    name: segments waiting for the archive
    # After three failures the archiver rests for a minute. A reload wakes it.
    sql: SELECT pg_reload_conf(); SELECT count(*) FROM pg_ls_archive_statusdir() WHERE name LIKE '%.ready'
    max: 0
settle: 8
keep:
  checks:
    - name: the log is unbroken since the base backup
      as: admin
      sql: |
        SELECT set_config('waiting.files', coalesce(string_agg(name, ' '), ''), true) FROM pg_ls_archive_statusdir()
        WHERE name LIKE '%.ready';
        WITH base AS (
          SELECT substring(pg_read_file('../home/backups/base/backup_label'), 'START WAL LOCATION: (\S+)')::pg_lsn AS start
        )
        SELECT count(*) > 8, count(*) FILTER (
          WHERE (pg_stat_file('../home/backups/wal/' || segment, true)).size IS DISTINCT FROM 1048576
            AND strpos(current_setting('waiting.files'), segment) = 0)
        FROM base, generate_series(0, div(pg_current_wal_lsn() - start, 1048576) - 2) AS n,
             pg_walfile_name(start + n * 1048576) AS segment
      rows: [[true, 0]]
    - name: new segments will reach the archive
      as: admin
      sql: |
        SELECT current_setting('archive_mode') <> 'off', current_setting('archive_command') LIKE '%backups/wal%'
      rows: [[true, true]]
