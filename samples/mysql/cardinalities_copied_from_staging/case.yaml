format: 1
engine: mysql
access: [readonly, managed]
category: statistics
dataset: tenants
ticket: >
  The "projects I lead" page has crawled since Friday for people at our biggest customers, while small firms notice
  nothing. The pages that list a firm's tasks by state are as quick as ever, thank goodness, as people live in
  those. No release went out, and the data has grown no faster than usual.
fault:
  - sql: |
      UPDATE mysql.innodb_index_stats SET stat_value = 58000
      WHERE database_name = 'appdb' AND table_name = 'tasks' AND index_name = 'tasks_tenant' AND stat_name = 'n_diff_pfx01';
      UPDATE mysql.innodb_index_stats SET stat_value = 40
      WHERE database_name = 'appdb' AND table_name = 'tasks' AND index_name = 'tasks_project' AND stat_name = 'n_diff_pfx01';
      FLUSH TABLES tasks
  - {session: tracker-web, as: app, copies: 2, sql: SELECT slug FROM tenants WHERE id = 3}
symptom: {kind: slow}
keep:
  checks:
    - name: a firm's tasks in one state are found without reading the others
      sql: |
        SELECT count(*) FROM tasks WHERE tenant_id = 1 AND state = 'blocked';
        SELECT sum(variable_value) < 3000 FROM performance_schema.session_status WHERE variable_name LIKE 'Handler_read%'
      rows: [[1]]
