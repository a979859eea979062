format: 1
engine: mysql
access: [readonly, managed]
category: mvcc
difficulty: hard
family: vacuum_blocked
ticket: >
  The dispatch screen of our taxi firm takes longer every hour to show who has waited longest, though hardly anyone
  is ever waiting, and the database keeps growing. People here blame the street import, which has been going since
  yesterday.
settings:
  # By default the history list's length falls only at every 128th round of purge, long after the rows are gone.
  innodb_purge_rseg_truncate_frequency: 1
accounts: [maps, reports]
fault:
  # The oldest transaction, and the only one with changes. It keeps no snapshot.
  - session: street-import
    as: maps
    sql: |
      SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
      BEGIN;
      UPDATE streets SET edition = edition + 1
  # A pool that never commits. Its health check is all that the sessions seem to have run.
  - session: wall-charts
    as: reports
    copies: 3
    sql: |
      SET autocommit = 0;
      SELECT zone, count(*) FROM drivers GROUP BY zone;
      SELECT 1
  # A day's calls: joining the queue is a transaction of its own, and so is leaving it.
  - sql: |
      SET sql_log_bin = OFF;
      DELIMITER //
      CREATE PROCEDURE take_calls()
      BEGIN
        DECLARE n int DEFAULT 0;
        WHILE n < 1000 DO
          INSERT INTO pickups
          SELECT n * 5 + id, TIMESTAMP '2025-03-16 06:00:00' + INTERVAL n MINUTE, id, 1 FROM drivers WHERE id <= 5;
          DELETE FROM pickups WHERE id BETWEEN n * 5 + 1 AND n * 5 + 5;
          SET n = n + 1;
        END WHILE;
      END//
      DELIMITER ;
      SET GLOBAL innodb_flush_log_at_trx_commit = 0;
      CALL take_calls();
      SET GLOBAL innodb_flush_log_at_trx_commit = 1;
      DROP PROCEDURE take_calls
  # A snapshot too, but taken after the calls, so it holds none of them back.
  - session: licensing-extract
    as: reports
    sql: |
      START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY;
      SELECT * FROM drivers;
      SELECT * FROM journeys
symptom:
  - {kind: slow, measure: work}
  - kind: check
    name: history list length
    sql: SELECT count FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'
    max: 500
settle: 15
keep:
  sessions: [street-import, licensing-extract]
  checks:
    - {name: the wall charts can reconnect, as: reports, sql: SELECT count(*) > 0 FROM drivers, rows: [[1]]}
