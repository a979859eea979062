format: 1
engine: postgres
access: [readonly, managed]
category: query_logic
ticket: >
  Queues are building at the ski lifts, because each scan of a pass has been slow since last night's patch. We can't
  go back to how it was, when a visitor from over the ridge could crash a gate.
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION gate_answer(scanned numeric, today date) RETURNS text LANGUAGE plpgsql STABLE AS $$
      DECLARE
          card passes;
      BEGIN
          SELECT * INTO card FROM passes WHERE chip_no = scanned;
          RETURN CASE WHEN NOT FOUND THEN 'unknown' WHEN card.stopped THEN 'stopped'
                      WHEN card.last_day < today THEN 'expired' ELSE 'welcome, ' || card.holder END;
      END $$
  - session: gate
    as: app
    copies: 3
    sql: SELECT name FROM chairlifts WHERE id = 2
symptom: {kind: slow}
keep:
  sessions: [gate]
  checks:
    - name: another resort's card is unknown, and no error
      sql: |
        SELECT gate_answer(16147133534607812345, '2026-01-10'), gate_answer(9999999999999999999999999, '2026-01-10')
      rows: [[unknown, unknown]]
    - name: a long number is not cut down to one of ours
      sql: SELECT gate_answer(10000000005000000707, '2026-01-10'), gate_answer(5000000707::numeric, '2026-01-10')
      rows: [[unknown, "welcome, Guest 101"]]
