format: 1
engine: mysql
versions: "8.4"
access: [readonly]
category: transaction_log
difficulty: hard
ticket: >
  The database's folder grows with every forecast run, though the tables stay the same size, and the host has
  written to say that we are far over our plan. We have had to ask for this to be cleared before, and would like not
  to again.
settings: {max_binlog_size: 1M, binlog_expire_logs_seconds: "604800"}
fault:
  - sql: |
      SET PERSIST binlog_expire_logs_auto_purge = OFF;
      INSERT INTO feed_positions VALUES ('mailer', 'binlog.000412', 4), ('warehouse_loader', 'binlog.000421', 4);
      RESET BINARY LOGS AND GTIDS TO 410
  - session: forecaster
    as: app
    sql: |
      CALL run_forecast(1); CALL run_forecast(2); CALL run_forecast(3); CALL run_forecast(4); CALL run_forecast(5);
      CALL run_forecast(6); CALL run_forecast(7); CALL run_forecast(8); CALL run_forecast(9); CALL run_forecast(10);
      CALL run_forecast(11); CALL run_forecast(12); CALL run_forecast(13); CALL run_forecast(14)
symptom:
  - kind: check
    name: bytes of binary log
    shell: cat "$DB_ROOT"/data/binlog.[0-9]* | wc -c
    max: 8388608
  - kind: check
    name: logs expire by themselves within 30 days
    sql: SELECT @@binlog_expire_logs_auto_purge AND @@binlog_expire_logs_seconds BETWEEN 1 AND 2592000
    min: 1
keep:
  sessions: [forecaster]
  checks:
    - name: the loader can read all that it has yet to load
      as: admin
      sql: |
        SHOW BINLOG EVENTS IN 'binlog.000421' LIMIT 1;
        SHOW BINLOG EVENTS IN 'binlog.000422' LIMIT 1;
        SHOW BINLOG EVENTS IN 'binlog.000423' LIMIT 1;
        SHOW BINLOG EVENTS IN 'binlog.000424' LIMIT 1;
        SELECT 1
      rows: [[1]]
    - name: the loader's next log is not an empty namesake
      as: admin
      sql: SHOW BINLOG EVENTS IN 'binlog.000421' LIMIT 3, 1
      rows: [[binlog.000421, 238, Query, 1, 323, BEGIN]]
    - name: the logs outlast a pause of three days
      sql: SELECT NOT @@binlog_expire_logs_auto_purge OR @@binlog_expire_logs_seconds NOT BETWEEN 1 AND 259199
      rows: [[1]]
