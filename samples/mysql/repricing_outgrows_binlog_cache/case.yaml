format: 1
engine: mysql
access: [readonly, managed]
category: transaction_log
difficulty: single
ticket: >
  The spring price rise for our seed catalogue fails part of the way through, every time, and leaves all prices as
  they were. Changing a few varieties at a time works, but then customers would see half a price list. It went
  through last year.
accounts: [feed]
fault:
  - sql: SET PERSIST max_binlog_cache_size = 1048576, binlog_cache_size = 65536
  - session: price-feed
    as: feed
    sql: SELECT max(id) FROM varieties
  - session: web-shop
    as: app
    copies: 2
    sql: SELECT name, pence FROM varieties WHERE id = 310
symptom: {kind: error, code: 1197}
keep:
  sessions: [price-feed]
  checks:
    - name: the application's changes are recorded row by row
      sql: SELECT @@log_bin, @@sql_log_bin, @@binlog_format
      rows: [[1, 1, ROW]]
