format: 1
engine: postgres
access: [readonly, managed]
category: query_logic
difficulty: hard
dataset: warehouse
rewrite: true
ticket: >
  The weekly trading report has become very slow, although the week holds no more orders than usual. All that went
  out was a small patch that makes a mistyped week give a proper error, which people like.
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION week_start(wanted int) RETURNS date LANGUAGE plpgsql AS $$
      DECLARE
          found_day date := (SELECT first_day FROM trading_weeks WHERE week_no = wanted);
      BEGIN
          IF found_day IS NULL THEN
              RAISE EXCEPTION 'there is no trading week %', wanted USING ERRCODE = 'invalid_parameter_value';
          END IF;
          RETURN found_day;
      END $$
  - session: portal
    as: app
    copies: 2
    sql: SELECT n_name FROM nation ORDER BY n_name
symptom: {kind: slow}
keep:
  sessions: [portal]
  checks:
    - name: a mistyped week is an error
      sql: SELECT week_start(9999)
      error: "22023"
    - name: a prepared report follows the calendar
      sql: |
        BEGIN;
        PREPARE opening AS SELECT week_start(20) - DATE '2022-01-03';
        EXECUTE opening;
        UPDATE trading_weeks SET first_day = first_day + 1 WHERE week_no = 20;
        EXECUTE opening
      rows: [[134]]
