format: 1
engine: mysql
access: [readonly, managed]
task: rca
category: mvcc
family: vacuum_blocked
difficulty: single
ticket: >
  The screens in our kitchens take longer and longer to show the next orders, and by the evening rush the cooks are
  waiting on them. There are never more than a few hundred orders open across all the restaurants. Taking an order
  is as quick as ever.
settings:
  long_query_time: 0.002
  # By default the history list's length falls only at every 128th round of purge, long after the rows are gone.
  innodb_purge_rseg_truncate_frequency: 1
accounts: [payroll, menus]
fault:
  # It is older, but at this isolation level it keeps no snapshot between statements.
  - session: payroll-run
    as: payroll
    sql: |
      SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
      BEGIN;
      SELECT restaurant_id, sum(minutes) FROM shifts GROUP BY restaurant_id
  - session: menu-editor
    as: menus
    sql: |
      SET autocommit = 0;
      UPDATE dishes SET price_cents = price_cents + 50 WHERE id = 140;
      SELECT name, price_cents FROM dishes ORDER BY name
  # A day's service: every order is a transaction of its own, and so is clearing it from the screen.
  - sql: |
      SET sql_log_bin = OFF;
      DELIMITER //
      CREATE PROCEDURE serve_a_day()
      BEGIN
        DECLARE n int DEFAULT 0;
        WHILE n < 1200 DO
          INSERT INTO kitchen_queue
          SELECT n * 4 + id, 3, id, TIMESTAMP '2025-03-10 08:00:00' + INTERVAL n * 30 SECOND, 1, '' FROM dishes WHERE id <= 4;
          DELETE FROM kitchen_queue WHERE id BETWEEN n * 4 + 1 AND n * 4 + 4;
          SET n = n + 1;
        END WHILE;
      END//
      DELIMITER ;
      SET GLOBAL innodb_flush_log_at_trx_commit = 0;
      CALL serve_a_day();
      SET GLOBAL innodb_flush_log_at_trx_commit = 1;
      DROP PROCEDURE serve_a_day
traffic:
  - name: table-tablet
    sql: SELECT name, price_cents FROM dishes WHERE station = 'grill' ORDER BY name LIMIT 20
    copies: 2
    pause: 0.1
  - name: time-clock
    sql: SELECT worked_on, minutes FROM shifts WHERE staff_id = 57 ORDER BY worked_on DESC LIMIT 7
    pause: 0.2
symptom:
  - {kind: slow, measure: work}
  - kind: check
    name: history list length
    sql: SELECT count FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'
    max: 600
settle: 10
keep:
  sessions: [payroll-run]
