format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: mvcc
difficulty: single
ticket: >
  Merchants say that our payment notifications reach them later and later. The dispatcher takes longer over every
  round, although no more than a few hundred messages are ever waiting. Nothing has been released this week.
settings:
  autovacuum_naptime: 1s
  log_min_duration_statement: 3ms
accounts: [analyst, settlement]
fault:
  # The oldest transaction, but it holds neither a snapshot nor a transaction id.
  - session: bank-settlement
    as: settlement
    sql: |
      BEGIN;
      SELECT merchant_id, sum(cents) FROM payments WHERE paid_on = '2025-03-09' GROUP BY merchant_id;
      SAVEPOINT totals_sent
  - session: jupyter
    as: analyst
    sql: |
      BEGIN ISOLATION LEVEL REPEATABLE READ;
      SELECT m.country, count(*), avg(p.cents) FROM payments p JOIN merchants m ON m.id = p.merchant_id GROUP BY 1
  - sql: |
      BEGIN;
      INSERT INTO outbox
      SELECT n, 1 + n % 300, timestamptz '2025-03-09 00:00+00' + n * interval '1 second', 0, rpad('{}', 230)
      FROM generate_series(1, 60000) AS n;
      DELETE FROM outbox WHERE id <= 60000;
      COMMIT;
      SELECT pg_stat_force_next_flush()
  - shell: until grep -Eq '[0-9]{5} are dead but' "$DB_ROOT/log/server.log"; do sleep 0.05; done
traffic:
  - name: merchant-portal
    sql: SELECT paid_on, cents FROM payments WHERE merchant_id = 42 ORDER BY paid_on DESC LIMIT 20
    copies: 2
    pause: 0.1
  - name: backlog-gauge
    sql: SELECT min(due_at) FROM outbox WHERE attempts < 8
    pause: 0.3
symptom:
  - {kind: slow, measure: work}
  # Copying the live rows to a new table is quick too, but only until the next day's messages have gone through.
  - kind: check
    name: old snapshots
    sql: SELECT count(*) FROM pg_stat_activity WHERE usename = 'analyst' AND backend_xmin IS NOT NULL
    max: 0
settle: 8
keep:
  sessions: [bank-settlement]
