format: 1
engine: mysql
access: [readonly, managed]
category: access_control
difficulty: single
smoke: true
ticket: >
  Accounts receivable have not been able to record a single payment since Monday morning: the form says "something
  went wrong". Invoices and earlier payments still show, and nothing was deployed.
accounts: [reporting]
fault:
  - sql: DROP USER migrations, summer_intern
  - session: billing-web
    as: app
    sql: SELECT count(*) FROM invoices WHERE due_on < '2025-03-01'
    copies: 2
  - session: metabase
    as: reporting
    sql: SELECT sum(owed_cents) FROM invoice_balances
symptom: {kind: error, code: 1449}
keep:
  checks:
    - name: a new payment is still audited
      sql: |
        BEGIN;
        INSERT INTO payments VALUES (9002, 15, 'card', 7500, '2025-03-17');
        SELECT action, old_cents, new_cents FROM payment_audit WHERE payment_id = 9002
      rows: [[entered, null, 7500]]
    - name: a changed payment is still audited
      sql: |
        BEGIN;
        UPDATE payments SET cents = 100 WHERE id = 7;
        SELECT new_cents FROM payment_audit WHERE payment_id = 7 AND action = 'changed'
      rows: [[100]]
    - name: the removed accounts can't log in
      as: admin
      sql: SELECT count(*) FROM mysql.user WHERE user IN ('migrations', 'summer_intern') AND account_locked = 'N'
      rows: [[0]]
