format: 1
engine: postgres
access: [readonly, managed]
category: concurrency
difficulty: single
smoke: true
ticket: >
  Since this morning's release, every page that shows an order spins for ever, though browsing the catalogue is
  fine. Customers are sitting in front of those pages now, and we would hate them to get an error after all that
  waiting.
accounts: [finance, catalogue]
fault:
  - session: product-feed
    as: catalogue
    sql: |
      BEGIN READ ONLY;
      DECLARE feed CURSOR FOR SELECT sku, title, price_cents FROM products WHERE listed ORDER BY sku;
      FETCH 100 FROM feed
  - session: month-end-export
    as: finance
    sql: |
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      DECLARE takings CURSOR FOR
        SELECT o.id, o.placed_at, p.method, p.amount_cents
        FROM orders o JOIN payments p ON p.order_id = o.id ORDER BY o.id;
      FETCH 500 FROM takings
  - session: storefront-browse
    as: app
    copies: 2
    sql: SELECT sku, title, price_cents FROM products WHERE listed ORDER BY title LIMIT 24
  - session: deploy
    sql: |
      BEGIN;
      ALTER TABLE orders ADD COLUMN gift_note text
    then: block
  - session: storefront-account
    as: app
    copies: 3
    sql: SELECT id, status, placed_at FROM orders WHERE customer_id = 212 ORDER BY placed_at DESC
    then: block
symptom: {kind: blocked}
keep:
  sessions: [month-end-export, product-feed, storefront-browse, storefront-account]
