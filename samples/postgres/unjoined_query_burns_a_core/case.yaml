format: 1
engine: postgres
access: [readonly, managed]
category: cpu
dataset: shop
ticket: >
  The database machine has had one core flat out since mid-morning, and at busy moments the shop feels it. Nothing
  was released.
settings: {max_parallel_workers_per_gather: 0}
accounts: [backoffice]
fault:
  - {session: dispatch-scheduler-1, as: backoffice, sql: SELECT pg_advisory_lock(4100)}
  - {session: dispatch-scheduler-2, as: backoffice, sql: SELECT pg_advisory_lock(4100), then: block}
  - session: vat-extract
    as: backoffice
    sql: |
      BEGIN;
      SELECT c.country, sum(i.quantity * i.price_cents)
      FROM customers c JOIN orders o ON o.customer_id = c.id JOIN order_items i ON i.order_id = o.id
      WHERE o.placed_at < '2024-01-08' GROUP BY c.country;
      SAVEPOINT next_week
  - session: pgAdmin
    as: backoffice
    then: run
    sql: |
      SELECT c.country, sum(i.quantity * i.price_cents)
      FROM customers c, orders o, order_items i
      WHERE o.state = 'delivered' GROUP BY c.country
traffic:
  - {name: storefront, sql: "SELECT title, price_cents FROM products WHERE id = 7", pause: 0.1}
symptom:
  kind: check
  name: statements that are still at work with the shop at rest
  sql: |
    SELECT count(*) FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Lock'
      AND pid <> pg_backend_pid() AND usename <> 'diagbench'
  max: 0
settle: 1
keep:
  sessions: [dispatch-scheduler-1, dispatch-scheduler-2, vat-extract]
  checks:
    - name: the next VAT extract can still run for hours
      as: backoffice
      sql: SELECT setting::int = 0 OR setting::int >= 2 * 3600 * 1000 FROM pg_settings WHERE name = 'statement_timeout'
      rows: [[true]]
