format: 1
engine: mysql
access: [readonly, managed]
task: rca
category: schema_design
family: implicit_type_conversion
difficulty: hard
ticket: >
  Opening a household's service history has been slow at every garage since Thursday's release, which let us spell
  customers' names properly at last. Searching the workshop's jobs by chassis number is still instant. Our host's
  dashboard warns of "queries not using indexes" and "temporary tables on disk", and suggests more memory.
settings:
  long_query_time: 0.02
  log_queries_not_using_indexes: "ON"
  min_examined_row_limit: 1000
  innodb_buffer_pool_size: 64M
  tmp_table_size: 16K
  internal_tmp_mem_storage_engine: MEMORY
accounts: [warranty]
fault:
  - sql: ALTER TABLE cars CONVERT TO CHARACTER SET utf8mb4
  - session: warranty-feed
    as: warranty
    sql: |
      START TRANSACTION WITH CONSISTENT SNAPSHOT;
      SELECT id, town FROM garages ORDER BY id
traffic:
  - name: parts-dashboard
    sql: SELECT supplier, shelf, count(*), sum(in_stock) FROM parts GROUP BY supplier, shelf ORDER BY 4 DESC LIMIT 10
    pause: 0.2
  - name: workshop-tablet
    sql: SELECT done_on, summary FROM jobs WHERE vin = 'WZZ00000000095028' ORDER BY done_on
    copies: 2
    pause: 0.1
symptom: {kind: slow, measure: work}
keep:
  sessions: [warranty-feed]
  checks:
    - name: a keeper's name can be in any alphabet
      sql: |
        BEGIN;
        UPDATE cars SET keeper = 'Łódź Ταξί' WHERE id = 1;
        SELECT keeper FROM cars WHERE id = 1
      rows: [[Łódź Ταξί]]
