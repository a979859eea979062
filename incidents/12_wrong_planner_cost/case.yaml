format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: configuration
difficulty: hard
ticket: >
  Since Tuesday the library's "my loans" page and the history of a copy have both been slow, for every reader and
  every copy. Finding a book by its barcode is fine. There was no release, and we lend no more than before. A
  contractor looked over the server on Monday and says that all the indexes are there.
settings:
  log_min_duration_statement: 5ms
  max_parallel_workers_per_gather: 0
  effective_cache_size: 1GB
fault:
  - sql: |
      ALTER DATABASE appdb SET random_page_cost = 100;
      ALTER DATABASE appdb SET work_mem = '8MB';
      ALTER DATABASE appdb SET default_statistics_target = 200;
      ALTER DATABASE appdb SET effective_io_concurrency = 16
  - session: kiosk
    as: app
    copies: 3
    sql: SELECT title_id, shelf FROM copies WHERE barcode = 'C3000412'
traffic:
  - name: catalogue
    sql: SELECT title, published FROM titles WHERE id = 1822
    copies: 2
    pause: 0.1
  - name: reader-app
    sql: SELECT count(*), max(due_on) FROM loans WHERE reader_id = 731
    pause: 0.4
symptom: {kind: slow, measure: work}
keep:
  sessions: [kiosk]
