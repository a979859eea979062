format: 1
engine: postgres
access: [readonly, managed]
category: query_plan
rewrite: true
ticket: >
  On the bottling line's quality screen, the first page of today's run is slow to open, while runs from months ago
  open at once. It began last week.
fault:
  - sql: |
      CREATE INDEX inspections_run_idx ON inspections (run_id);
      DROP INDEX inspections_run_id_id_idx;
      INSERT INTO maintenance_log VALUES ('2025-10-07', 'Rebuilt the largest indexes to save space')
  - session: line-camera
    as: app
    copies: 2
    sql: SELECT product FROM runs WHERE id = 20
symptom: {kind: slow}
keep:
  sessions: [line-camera]
