format: 1
engine: mysql
access: [readonly, managed]
category: query_plan
difficulty: hard
dataset: shop
rewrite: true
ticket: >
  Since Tuesday's release, packers wait each time that they ask for the next order to pack. Oddly, the supervisor's
  list of everything waiting is as quick as ever. As far as we know, the release had nothing in it for the packers.
accounts: [board]
fault:
  - sql: |
      CREATE INDEX orders_latest ON orders (placed_at);
      CREATE VIEW sales_board AS
      SELECT id, state, placed_at FROM orders ORDER BY placed_at DESC, id DESC LIMIT 20
  - {session: sales-board, as: board, sql: SELECT * FROM sales_board}
  - {session: packing-bench, as: app, copies: 2, sql: SELECT count(*) FROM benches}
symptom: {kind: slow}
keep:
  sessions: [sales-board]
  checks:
    - name: the board reads few rows
      as: board
      sql: |
        SELECT * FROM sales_board;
        SELECT sum(variable_value) < 2000 FROM performance_schema.session_status WHERE variable_name LIKE 'Handler_read%'
      rows: [[1]]
    - name: the board shows the latest orders, and not an old one that is keyed in late
      as: board
      sql: |
        INSERT INTO orders (id, customer_id, state, placed_at, shipping_cents) VALUES (40001, 77, 'paid', '2023-12-30 09:00:00', 250);
        SELECT count(*), min(id), max(id) FROM sales_board
      rows: [[20, 39981, 40000]]
