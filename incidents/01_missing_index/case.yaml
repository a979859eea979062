format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: schema_design
difficulty: single
ticket: >
  Queues are building at the returns desks. After a receipt is scanned, the screen takes far longer than it used to
  before it shows what was bought, whichever the receipt and the store. Selling is as quick as ever.
settings:
  log_min_duration_statement: 10ms
fault:
  - sql: DROP INDEX sale_lines_receipt_no_idx
  - session: till-gateway
    as: app
    copies: 3
    sql: SELECT title, price_cents FROM products WHERE barcode = '5000000000731'
traffic:
  - name: price-checker
    sql: SELECT title, price_cents FROM products WHERE barcode = '5000000001518'
    copies: 2
    pause: 0.1
  - name: refund-audit
    sql: SELECT reason, count(*), sum(refunded_cents) FROM refunds WHERE id > 3800 GROUP BY reason
    pause: 0.3
symptom: {kind: slow, measure: work}
keep:
  sessions: [till-gateway]
  checks:
    - name: any other receipt is found without reading the whole table
      sql: |
        BEGIN;
        SET LOCAL max_parallel_workers_per_gather = 0;
        SELECT * FROM sale_lines WHERE receipt_no = 7031337;
        SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) < 100000 FROM pg_stat_xact_user_tables
      rows: [[true]]
