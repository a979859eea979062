format: 1
engine: postgres
access: [readonly, managed]
category: statistics
difficulty: hard
ticket: >
  Matching the bank's statement to pension contributions has been slow since the weekend. Our developer says that it
  reads the whole table for each reference. She has rebuilt the index and run ANALYZE twice, to no effect.
fault:
  - sql: |
      ALTER TABLE contributions ALTER bank_ref SET (n_distinct = 2);
      REINDEX INDEX contributions_bank_ref_idx;
      ANALYZE contributions
  - session: payroll-feed
    as: app
    copies: 2
    sql: SELECT name FROM schemes WHERE id = 3
symptom: {kind: slow}
keep:
  sessions: [payroll-feed]
  checks:
    - name: a reversal can share its payment's reference
      sql: |
        INSERT INTO contributions (id, saver_id, bank_ref, paid_on, cents, remittance)
        SELECT 900001, saver_id, bank_ref, '2025-12-01', -cents, 'reversal' FROM contributions WHERE id = 50
        RETURNING id
      rows: [[900001]]
    - name: no planner method is switched off for the login
      sql: SELECT count(*) FROM pg_settings WHERE name LIKE 'enable%' AND boot_val = 'on' AND setting = 'off'
      rows: [[0]]
    - name: no planner cost is changed for the login
      sql: |
        SELECT count(*) FROM pg_settings
        WHERE (name LIKE '%page_cost' OR name LIKE 'cpu%cost') AND setting <> boot_val
      rows: [[0]]
