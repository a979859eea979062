format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: connectivity
family: vacuum_blocked
difficulty: compound
ticket: >
  The exchange-rate board on our site gets a little slower every hour. We quote the same currencies as always, and
  the number of customers hasn't changed.
settings:
  max_connections: 60
  autovacuum_naptime: 1s
  log_min_duration_statement: 3ms
accounts: [auditor, receipts]
fault:
  - session: branch-till
    as: app
    copies: 4
    sql: SELECT town FROM branches WHERE id = 3
  - session: regulator-audit
    as: auditor
    sql: |
      BEGIN READ ONLY;
      SELECT branch_id, count(*), sum(cents) FROM trades GROUP BY branch_id;
      SAVEPOINT next_question
  - session: receipts-1
    as: receipts
    copies: 9
    sql: &print-a-receipt |
      BEGIN ISOLATION LEVEL REPEATABLE READ;
      SELECT t.cents, t.currency, c.email FROM trades t JOIN customers c ON c.id = t.customer_id WHERE t.id = 14210
  - sql: &move-the-rates |
      SET synchronous_commit = off;
      DO $$
      BEGIN
          FOR tick IN 1..30 LOOP
              UPDATE rates SET spread_points = 400 - spread_points;
              COMMIT;
          END LOOP;
      END $$;
      SELECT pg_stat_force_next_flush()
  - {session: receipts-2, as: receipts, copies: 9, sql: *print-a-receipt}
  - sql: *move-the-rates
  - {session: receipts-3, as: receipts, copies: 9, sql: *print-a-receipt}
  - sql: *move-the-rates
  - shell: until grep -Eq '[0-9]{5} are dead but' "$DB_ROOT/log/server.log"; do sleep 0.05; done
traffic:
  - name: customer-portal
    sql: SELECT traded_at, currency, cents FROM trades WHERE customer_id = 912 ORDER BY traded_at DESC LIMIT 5
    copies: 2
    pause: 0.1
  - name: price-widget
    sql: SELECT mid, spread_points FROM rates WHERE branch_id = 2 AND currency = 'USD'
    pause: 0.2
symptom:
  - {kind: slow, measure: work}
  - kind: check
    name: leaked transactions
    sql: SELECT count(*) FROM pg_stat_activity WHERE usename = 'receipts' AND xact_start IS NOT NULL
    max: 0
settle: 3
keep:
  sessions: [branch-till, regulator-audit]
