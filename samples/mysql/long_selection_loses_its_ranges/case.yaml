format: 1
engine: mysql
access: [readonly, managed]
category: memory
dataset: tenants
rewrite: true
ticket: >
  Our largest customer says that the activity summary is instant for a few dozen selected tasks, and drags once they
  select a few hundred. It was fine until we moved to a smaller host last week, and their renewal is coming up.
fault:
  - sql: |
      SET PERSIST range_optimizer_max_mem_size = 24576;
      SET PERSIST read_rnd_buffer_size = 131072;
      SET PERSIST thread_cache_size = 4
  - {session: tracker-web, as: app, copies: 2, sql: SELECT slug FROM tenants WHERE id = 12}
symptom: {kind: slow}
keep:
  checks:
    - name: planning a statement may take no more than 64 MB
      sql: SELECT @@range_optimizer_max_mem_size BETWEEN 1 AND 67108864
      rows: [[1]]
