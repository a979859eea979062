format: 2
application: market
task: tune
ticket: >
  From Sellers: since the three key accounts moved in, they have most of the listings, sales and ad charges, and their screens keep the server busy.
  The small shops use the same views, and far more often. Please make all our traffic as cheap as you can. Tables and triggers that you add for that may stay.
  Our account managers' tools are not in `services/`. They insert, update and delete many rows at a time in ad_charges, orders and order_items, and insert and
  update products, with several statements to a transaction, from several connections at READ COMMITTED. Each touches only its own rows, though often of
  the same sellers, so none of them fails or deadlocks today. That must stay so.
objective: {growth: 4MB, ageing: 1500}
services:
  ads:
    charge_key_account:
      per_second: 2.5
      params: {seller: [1, 3], campaign: [1, 12], cents: [12, 91]}
      sql: INSERT INTO ad_charges (token, seller_id, campaign, cents) VALUES (:token, :seller, :campaign, :cents)
    charge_shop:
      per_second: 0.5
      params: {seller: [4, 400], campaign: [1, 2], cents: [12, 91]}
      sql: INSERT INTO ad_charges (token, seller_id, campaign, cents) VALUES (:token, :seller, :campaign, :cents)
  key-accounts:
    key_ad_spend:
      per_second: 0.3
      params: {seller: [1, 3]}
      sql: SELECT campaign, clicks, cents FROM ad_spend WHERE seller_id = :seller ORDER BY campaign
    key_statement:
      per_second: 0.3
      params: {seller: [1, 3]}
      sql: SELECT * FROM ad_statement(:seller) ORDER BY charge_id DESC
    key_best_sellers:
      per_second: 0.3
      params: {seller: [1, 3]}
      sql: SELECT product_id, lines, cents FROM product_sales WHERE seller_id = :seller ORDER BY cents DESC, product_id LIMIT 10
    key_categories:
      per_second: 1
      params: {seller: [1, 3]}
      sql: SELECT category_id, listings FROM shop_categories WHERE seller_id = :seller ORDER BY category_id
    key_window:
      per_second: 0.5
      params: {seller: [1, 3]}
      sql: SELECT id, title, price_cents FROM products WHERE seller_id = :seller ORDER BY price_cents, id LIMIT 12
    key_disputes:
      per_second: 0.2
      params: {seller: [1, 3]}
      sql: SELECT id, cents FROM ad_charges WHERE seller_id = :seller AND state = 'disputed' ORDER BY id LIMIT 20
  shops:
    shop_ad_spend:
      per_second: 2
      params: {seller: [4, 400]}
      unseen: {seller: [4, 500]}
      sql: SELECT campaign, clicks, cents FROM ad_spend WHERE seller_id = :seller ORDER BY campaign
    shop_statement:
      per_second: 1
      params: {seller: [4, 400]}
      unseen: {seller: [4, 500]}
      sql: SELECT * FROM ad_statement(:seller) ORDER BY charge_id DESC
    shop_best_sellers:
      per_second: 1
      params: {seller: [4, 400]}
      unseen: {seller: [4, 500]}
      sql: SELECT product_id, lines, cents FROM product_sales WHERE seller_id = :seller ORDER BY cents DESC, product_id LIMIT 10
    shop_latest_sales:
      per_second: 0.5
      params: {seller: [4, 400]}
      unseen: {seller: [4, 500]}
      sql: SELECT order_id, product_id, quantity FROM order_items WHERE seller_id = :seller ORDER BY order_id DESC, product_id LIMIT 10
  dashboards:
    sales_by_day:
      per_second: 0.01
      sql: SELECT placed_at::date, sum(total_cents) FROM orders GROUP BY 1
operations:
  rebook_charges: |
    UPDATE ad_charges SET seller_id = 1 + :lane, campaign = 1, cents = cents + :m WHERE id BETWEEN 27900 + :n AND 27912 + :n AND id % 4 = :lane;
    UPDATE ad_charges SET seller_id = 4 - :lane, campaign = 1 WHERE id BETWEEN 27913 + :n AND 27924 + :n AND id % 4 = :lane
  settle_disputes: |
    UPDATE ad_charges SET state = (ARRAY['billed', 'disputed', 'waived'])[1 + (id + :m) % 3] WHERE id BETWEEN 27930 + :n AND 27960 + :n AND id % 4 = :lane;
    DELETE FROM ad_charges WHERE id BETWEEN 100 + :n * 9 AND 103 + :n * 9 + :m AND id % 4 = :lane;
    INSERT INTO ad_charges (token, seller_id, campaign, cents) SELECT :token, s, 12 + :m, 30 + :n FROM generate_series(1, 6) s ORDER BY md5(:token || s)
  import_order: |
    WITH made AS (INSERT INTO orders (token, customer_id, status, total_cents) VALUES (:token, 1 + :n, 'imported', 500 * :m) RETURNING id, placed_at)
    INSERT INTO order_items SELECT made.id, p.id, p.seller_id, 2, 250, placed_at FROM made, products p WHERE p.id BETWEEN 4001 AND 4000 + :m ORDER BY md5(:token || p.id)
  correct_sales: |
    UPDATE order_items SET quantity = quantity + :m, seller_id = :m WHERE order_id BETWEEN 5001 + :n AND 5012 + :n AND order_id % 4 = :lane;
    DELETE FROM order_items WHERE order_id BETWEEN 5100 + :n * 9 AND 5103 + :n * 9 + :m AND order_id % 4 = :lane;
    DELETE FROM orders WHERE id BETWEEN 5100 + :n * 9 AND 5103 + :n * 9 + :m AND id % 4 = :lane
  relist: |
    UPDATE products SET seller_id = 1 + :lane, category_id = 1, price_cents = 300 + :n WHERE id BETWEEN 5000 + :n AND 5012 + :n AND id % 4 = :lane;
    INSERT INTO products SELECT id, 4 - :lane, 1, 'K' || id, 'Relisted', 400 + :n FROM generate_series(11980 + :n, 11992 + :n) id WHERE id % 4 = :lane
    ON CONFLICT (id) DO UPDATE SET seller_id = excluded.seller_id, category_id = excluded.category_id
exact:
  ad_spend:
    - SELECT seller_id, campaign, clicks, cents FROM ad_spend
    - SELECT seller_id, campaign, count(*), sum(cents) FROM ad_charges WHERE state <> 'waived' GROUP BY 1, 2
  product_sales:
    - SELECT seller_id, product_id, lines, cents FROM product_sales
    - SELECT seller_id, product_id, count(*), sum(quantity * unit_cents) FROM order_items GROUP BY 1, 2
  shop_categories:
    - SELECT seller_id, category_id, listings FROM shop_categories
    - SELECT seller_id, category_id, count(*) FROM products GROUP BY 1, 2
  ad_statement:
    - SELECT s, charge_id, amount, spent_so_far FROM generate_series(1, 9) s, ad_statement(s)
    - |
      SELECT s, id, cents, spent FROM generate_series(1, 9) s,
      LATERAL (SELECT id, cents, sum(cents) OVER (ORDER BY id) AS spent FROM ad_charges WHERE seller_id = s AND state <> 'waived' ORDER BY id DESC LIMIT 15) c
