format: 1
engine: postgres
access: [readonly, managed]
category: concurrency
ticket: >
  At our tool hire counters, booking in a return now and then fails after a second's pause, or else the customer's
  own "keep it longer" button does. It happens when both are done for one hire at about the same moment, and more
  often while the yard is writing a note on it. Neither program tries again.
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION extend_hire(wanted int, extra_days int) RETURNS date LANGUAGE plpgsql AS $$
      DECLARE
          new_due date;
      BEGIN
          -- Charge first, so that a customer over the limit is refused early.
          UPDATE trade_accounts a SET owed_cents = owed_cents + extra_days * t.day_cents
          FROM hires h JOIN tools t ON t.id = h.tool_id WHERE h.id = wanted AND a.id = h.account_id;
          UPDATE hires SET due_on = due_on + extra_days WHERE id = wanted AND NOT returned RETURNING due_on INTO STRICT new_due;
          RETURN new_due;
      END $$
  - session: counter
    as: app
    copies: 2
    sql: SELECT name, day_cents FROM tools WHERE id = 9
symptom: {kind: error, code: 40P01}
keep:
  sessions: [counter]
  checks:
    - name: an extension is charged, and a deposit refunded
      sql: |
        SELECT extend_hire(10, 2);
        SELECT book_return(10);
        SELECT a.owed_cents, h.due_on - DATE '2025-06-01', h.returned
        FROM hires h JOIN trade_accounts a ON a.id = h.account_id WHERE h.id = 10
      rows: [[19100, 12, true]]
    - name: the credit limit holds
      sql: SELECT extend_hire(10, 900)
      error: "23514"
    - name: a hire that is back is neither refunded again nor extended
      sql: |
        DO $$ BEGIN PERFORM book_return(400); EXCEPTION WHEN OTHERS THEN NULL; END $$;
        DO $$ BEGIN PERFORM extend_hire(400, 2); EXCEPTION WHEN OTHERS THEN NULL; END $$;
        SELECT a.owed_cents, h.due_on - DATE '2025-06-01'
        FROM hires h JOIN trade_accounts a ON a.id = h.account_id WHERE h.id = 400
      rows: [[21000, 0]]
