format: 1
engine: postgres
access: [readonly, managed]
category: mvcc
family: vacuum_blocked
difficulty: compound
ticket: >
  Our subtitling workers take longer and longer to pick up their next task, though only a few hundred are ever
  waiting, and the database keeps growing. We have no administrator and nobody to run or schedule anything, so
  please leave it able to look after itself.
settings:
  autovacuum_naptime: 1s
accounts: [marketing, royalties]
fault:
  - sql: ALTER TABLE work_queue SET (autovacuum_enabled = off, fillfactor = 90)
  # The older transaction, but it holds no snapshot.
  - session: royalties-run
    as: royalties
    sql: |
      BEGIN;
      SELECT studio, sum(minutes) FROM films GROUP BY studio;
      SAVEPOINT totals_read
  - session: title-export
    as: marketing
    sql: |
      BEGIN;
      DECLARE titles CURSOR FOR SELECT id, title FROM films ORDER BY id;
      FETCH 100 FROM titles
  - sql: |
      BEGIN;
      INSERT INTO work_queue
      SELECT n, 1 + n % 600, (ARRAY['de', 'fr', 'es'])[1 + n % 3], timestamp '2025-05-01' + n * interval '5 s', rpad('{}', 240)
      FROM generate_series(1, 24000) AS n;
      DELETE FROM work_queue WHERE id <= 24000;
      COMMIT;
      SELECT pg_stat_force_next_flush()
symptom:
  - {kind: slow}
  # One vacuum by hand, or a copy of the live rows, helps only until the next day's tasks have gone through.
  - kind: check
    name: old snapshots
    sql: SELECT count(*) FROM pg_stat_activity WHERE usename = 'marketing' AND backend_xmin IS NOT NULL
    max: 0
  - kind: check
    name: queues that autovacuum leaves out
    sql: |
      SELECT count(*) FROM pg_class, pg_options_to_table(reloptions)
      WHERE oid = 'work_queue'::regclass AND CASE WHEN option_name = 'autovacuum_enabled' THEN NOT option_value::boolean END
    max: 0
settle: 8
keep:
  sessions: [royalties-run]
