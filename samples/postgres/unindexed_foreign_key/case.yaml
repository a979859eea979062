format: 1
engine: postgres
access: [readonly, managed]
category: schema_design
family: missing_index
difficulty: single
smoke: true
ticket: >
  The nightly job that clears out abandoned carts used to be done in a moment, and now runs into the morning, when
  the shop is busy. Finding the carts is still quick, and nothing in the job has changed.
fault:
  - sql: DROP INDEX cart_items_cart_id_idx
  - session: storefront
    as: app
    copies: 3
    sql: SELECT sku, title, price_cents FROM products WHERE id = 318
symptom: {kind: slow, measure: work}
keep:
  sessions: [storefront]
  checks:
    - name: an item still needs a cart
      sql: BEGIN; INSERT INTO cart_items (id, cart_id, product_id, quantity, price_cents) VALUES (0, -1, 1, 1, 100)
      error: "23503"
    - name: a cart's items go with it
      sql: |
        BEGIN;
        DELETE FROM carts WHERE id = 77;
        SELECT count(*) FROM cart_items WHERE cart_id = 77
      rows: [[0]]
