format: 1
engine: mysql
access: [readonly, managed]
category: concurrency
difficulty: single
smoke: true
ticket: >
  The scanners in the Leeds warehouse hang when a picker confirms a pick, and after about a minute they say "try
  again". Stock figures still show on screen, and the other two warehouses are picking as usual. The lorries leave
  at four.
accounts: [finance, stockroom]
fault:
  - session: valuation-job
    as: finance
    sql: |
      START TRANSACTION WITH CONSISTENT SNAPSHOT;
      INSERT INTO valuations (quarter, product_id, units, value_cents)
      SELECT '2025-Q1', id, 0, 0 FROM products WHERE id <= 400;
      SELECT warehouse, sum(value_cents) FROM stock_value GROUP BY warehouse
  - session: picking-api
    as: app
    sql: SELECT id, code FROM warehouses
    copies: 2
  - session: MySQLWorkbench
    as: stockroom
    sql: |
      SET autocommit = 0;
      UPDATE stock_levels SET counted_on = '2025-03-31' WHERE warehouse_id = 2 AND product_id BETWEEN 100 AND 160;
      SELECT sku, name FROM products WHERE id BETWEEN 100 AND 160 ORDER BY sku
  - session: scanner-07
    as: app
    sql: |
      BEGIN;
      UPDATE stock_levels SET on_hand = on_hand - 1 WHERE warehouse_id = 2 AND product_id = 104
    then: block
  - session: scanner-12
    as: app
    sql: |
      BEGIN;
      UPDATE stock_levels SET on_hand = on_hand - 3 WHERE warehouse_id = 2 AND product_id = 151
    then: block
symptom: {kind: blocked}
keep:
  sessions: [valuation-job]
