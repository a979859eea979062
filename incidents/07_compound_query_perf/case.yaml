format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: schema_design
difficulty: compound
ticket: >
  The customs desk's clearance list for the ships in port used to open at once. Since the database was moved at the
  weekend it keeps the clerks waiting, and it got worse when this morning's ships were marked as berthed. The list
  is right when it comes.
settings:
  work_mem: 16MB
  random_page_cost: 1.1
  max_parallel_workers_per_gather: 0
  log_min_duration_statement: 100ms
fault:
  # Too few rows change for auto-analyze to come back.
  - sql: |
      DROP INDEX manifest_lines_sailing_id_idx;
      ALTER DATABASE appdb SET work_mem = '64kB';
      UPDATE sailings SET status = 'at_sea' WHERE status = 'berthed';
      SELECT pg_stat_force_next_flush();
      ANALYZE sailings;
      UPDATE sailings SET status = 'berthed' WHERE id BETWEEN 921 AND 960;
      SELECT pg_stat_force_next_flush()
  - session: gate-terminal
    as: app
    copies: 2
    sql: SELECT name, flag FROM vessels WHERE id = 12
traffic:
  - name: tariff-search
    sql: SELECT code, duty_permille FROM tariff_codes WHERE id = 4410
    copies: 2
    pause: 0.1
  - name: arrivals-board
    sql: SELECT v.name, s.due_on FROM sailings s JOIN vessels v ON v.id = s.vessel_id ORDER BY s.id DESC LIMIT 10
    pause: 0.2
symptom:
  - {kind: slow, measure: work}
  - {kind: slow, measure: temp}
keep:
  sessions: [gate-terminal]
