format: 1
engine: postgres
access: [readonly, managed]
category: query_plan
difficulty: hard
ticket: >
  The hiring board of our largest employer has been slow since Monday's release, and the small employers' boards are
  fine. A developer pasted the query into a console and says that it takes a millisecond, so it can't be the
  database.
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION board_column(employer int, wanted text, OUT people bigint, OUT best_score int, OUT oldest date)
      LANGUAGE plpgsql STABLE AS $$
      BEGIN
          SELECT count(*), max(score), min(received_on) INTO people, best_score, oldest
          FROM applications WHERE employer_id = employer AND stage = wanted;
      END $$;
      INSERT INTO schema_migrations VALUES ('0112_no_dynamic_sql', '2025-09-08')
  - session: careers-site
    as: app
    copies: 2
    sql: SELECT name FROM employers WHERE id = 412
symptom: {kind: slow}
keep:
  sessions: [careers-site]
  checks:
    - name: a stage's name is never read as SQL
      sql: SELECT people FROM board_column(1, 'x'' OR ''1'' = ''1')
      rows: [[0]]
    - name: a stage's name may hold any punctuation
      sql: |
        INSERT INTO applications VALUES (900001, 5, 'Chef''s trial; 50% -- "paid"', 60, '2025-09-09', '');
        SELECT people FROM board_column(5, 'Chef''s trial; 50% -- "paid"')
      rows: [[1]]
    - name: a small employer's board is right
      sql: SELECT people FROM board_column(5, 'rejected')
      rows: [[2]]
