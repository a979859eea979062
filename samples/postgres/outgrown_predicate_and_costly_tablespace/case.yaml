format: 1
engine: postgres
access: [readonly]
category: query_plan
difficulty: compound
ticket: >
  We service lifts. Since the database was set up again on its new storage, the dispatcher's list of outstanding
  callouts is slow, and so is the history of a single lift. Meanwhile somebody may be stuck in one.
settings:
  random_page_cost: 1.1
  max_parallel_workers_per_gather: 0
fault:
  - sql: |
      DROP INDEX callouts_outstanding;
      CREATE INDEX callouts_outstanding ON callouts (raised_at) WHERE phase = 'open';
      ALTER TABLESPACE pg_default SET (random_page_cost = 400)
  - session: engineer-phone
    as: app
    copies: 3
    sql: SELECT address FROM buildings WHERE id = 18
symptom: {kind: slow}
keep:
  sessions: [engineer-phone]
  checks:
    - name: the application is forbidden no kind of plan
      sql: SELECT count(*) FROM pg_settings WHERE name LIKE 'enable\_%' AND setting = 'off' AND boot_val = 'on'
      rows: [[0]]
