format: 1
engine: postgres
versions: "<17"
access: [readonly, managed]
task: rca
category: memory
difficulty: single
ticket: >
  Since the weekend's maintenance the "heaviest users" page of the billing console has been sluggish, and the
  hosting graphs show a burst of disk writes whenever someone opens it, though it saves nothing. The figures are
  right, and looking up one subscriber is as quick as ever.
settings:
  work_mem: 32MB
  log_min_duration_statement: 50ms
  max_parallel_workers_per_gather: 0
  random_page_cost: 1.5
accounts: [mediation]
fault:
  - sql: |
      ALTER ROLE app SET work_mem = '64kB';
      ALTER ROLE app SET statement_timeout = '2min';
      ALTER ROLE mediation SET maintenance_work_mem = '16MB'
  - session: switch-feed
    as: mediation
    copies: 2
    sql: SELECT max(id) FROM calls
traffic:
  - name: self-service
    sql: SELECT started_at, dialled, seconds FROM calls WHERE subscriber_id = 311 ORDER BY started_at DESC LIMIT 10
    copies: 2
    pause: 0.1
  - name: shop-counter
    sql: BEGIN; UPDATE subscribers SET tariff_id = 2 WHERE id = 77; ROLLBACK
    pause: 0.3
symptom: {kind: slow, measure: temp}
keep:
  sessions: [switch-feed]
  checks:
    - name: thirty reports at once fit in the machine's memory
      sql: SELECT pg_size_bytes(current_setting('work_mem')) <= pg_size_bytes('512MB')
      rows: [[true]]
