format: 1
engine: postgres
access: [readonly, managed]
category: storage_io
family: physical_row_order
ticket: >
  The daily sea-state summary now reads far more from disk, whichever day we ask for, and the table has hardly
  grown. It was fine last week.
fault:
  # The rows go into the gaps that the purge left on every page.
  - sql: |
      INSERT INTO observations
      SELECT 100000 + n, 13, timestamp '2025-01-01' + n * interval '10 minutes', 150 + n * 17 % 600, 6 + n % 9,
             rpad('0.02,', 250, '0.31,')
      FROM generate_series(1, 980) AS n;
      UPDATE buoys SET remark = 'Recovered, card loaded' WHERE id = 13;
      SELECT pg_stat_force_next_flush();
      VACUUM ANALYZE observations
  - session: shore-station
    as: app
    sql: SELECT name FROM buoys WHERE id = 4
symptom: {kind: slow}
keep:
  sessions: [shore-station]
