format: 1
engine: postgres
access: [readonly, managed]
category: schema_design
difficulty: hard
ticket: >
  Signing in to buy a fishing permit has been slow since Sunday's maintenance, and the season opens this week. The
  contractor says that the index for it is there.
fault:
  - sql: |
      DROP INDEX anglers_email_key;
      INSERT INTO anglers
      SELECT 20000 + id / 1500, initcap(email), full_name, address, '2025-04-13' FROM anglers WHERE id % 1500 = 0;
      INSERT INTO permits SELECT id - 10000, id, 1 + id % 3, '2025-04-14', 1200 FROM anglers WHERE id > 20000;
      INSERT INTO catch_returns SELECT id - 10000, id, 'grayling', 410 FROM anglers WHERE id > 20000 AND id % 4 = 0
  - shell: |
      psql --command 'CREATE UNIQUE INDEX CONCURRENTLY anglers_email_key ON anglers (lower(email))' 2>&1 |
        grep -q 'is duplicated'
  - session: bailiff-app
    as: app
    copies: 2
    sql: SELECT valid_on FROM permits WHERE angler_id = 77
symptom: {kind: slow}
keep:
  sessions: [bailiff-app]
  checks:
    - name: an address can't be registered again
      sql: INSERT INTO anglers VALUES (900001, 'ANGLER3000@example.com', 'A. Nother', '1 Weir Lane', '2025-04-20')
      error: "23505"
