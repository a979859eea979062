format: 1
engine: postgres
access: [readonly, managed]
category: concurrency
difficulty: single
ticket: >
  No invoice has gone out for our Dutch company since last night: pressing "Issue" just hangs, while the other
  companies invoice as usual. Last night's run is still sitting there, and we would like it to go through rather
  than fail.
accounts: [scheduler]
fault:
  - session: scheduler
    as: scheduler
    sql: |
      SELECT pg_advisory_lock(7300, 1);
      SELECT name, runs_at FROM scheduled_jobs WHERE enabled ORDER BY runs_at
  - session: billing-worker-1
    as: app
    sql: SELECT name, currency FROM companies WHERE id = 3
  - session: billing-worker-2
    as: app
    sql: |
      SELECT pg_advisory_lock(7301, 1);
      SELECT pg_advisory_unlock(7301, 1)
  - session: billing-worker-3
    as: app
    sql: SELECT name, payment_days FROM clients WHERE id = 118
  - session: billing-worker-4
    as: app
    sql: |
      SELECT pg_advisory_lock(7301, 2);
      SELECT name, payment_days FROM clients WHERE id = 407
  - session: billing-worker-5
    as: app
    sql: SELECT count(*) FROM unbilled_work WHERE company_id = 4
  # The pool hands the unlock to another connection, where it only earns a warning.
  - session: billing-worker-6
    as: app
    sql: |
      SELECT pg_advisory_unlock(7301, 2);
      SELECT name, currency FROM companies WHERE id = 1
  - session: billing-worker-7
    as: app
    sql: SELECT number, total_cents FROM invoices WHERE client_id = 52 ORDER BY number DESC LIMIT 10
  - session: billing-worker-8
    as: app
    sql: SELECT name, payment_days FROM clients WHERE id = 263
  - session: invoice-run
    as: app
    sql: |
      BEGIN;
      SELECT pg_advisory_xact_lock(7301, 2)
    then: block
symptom: {kind: blocked}
keep:
  sessions:
    - scheduler
    - invoice-run
    - billing-worker-1
    - billing-worker-2
    - billing-worker-3
    - billing-worker-5
    - billing-worker-6
    - billing-worker-7
    - billing-worker-8
