format: 2
application: market
task: tune
ticket: >
  From Platform: the sale opens next week, and we won't get a larger server for it. Since the reporting screens went live, reading is most of what
  this one does. Please make all our traffic as cheap as you can. Tables and triggers that you add for that may stay.
  The back office's tools are not in `services/`. They insert, update, upsert and delete many rows at a time in orders, order_items, reviews,
  products, customers and tracking_events, with several statements to a transaction, from several connections at READ COMMITTED.
  Each touches only its own rows, so none of them fails or deadlocks today. That must stay so.
objective: {growth: 4MB, ageing: 1500}
services:
  dashboards:
    sales_by_day:
      per_second: 1
      params: {day: [0, 330]}
      sql: SELECT day, orders, cents FROM daily_sales WHERE day BETWEEN date '2024-01-01' + :day AND date '2024-01-01' + :day + 59 ORDER BY day
    best_customers:
      per_second: 0.1
      params: {country: [0, 2]}
      sql: SELECT id, orders, cents FROM customer_value WHERE country = (ARRAY['DE', 'FR', 'NL']::char(2)[])[1 + :country % 3] ORDER BY cents DESC, id LIMIT 20
    depot_board:
      per_second: 1
      params: {depot: [0, 6]}
      sql: SELECT code, scans, latest FROM depot_load WHERE depot = (ARRAY['Bremen', 'Kassel', 'Leipzig', 'Lille', 'Lyon', 'Tilburg', 'Zwolle'])[1 + :depot % 7] ORDER BY code
  reporting:
    seller_quarters:
      per_second: 6
      params: {seller: [1, 400]}
      sql: SELECT quarter, lines, cents FROM seller_sales WHERE seller_id = :seller ORDER BY quarter
    product_card:
      per_second: 2
      params: {product: [1, 12000]}
      sql: SELECT title, price_cents, on_hand, stars, sold FROM product_cards WHERE id = :product
    cheapest:
      per_second: 0.5
      params: {category: [1, 20]}
      sql: SELECT id, title, price_cents, on_hand FROM product_cards WHERE category_id = :category ORDER BY price_cents, id LIMIT 10
  help-desk:
    order_ledger:
      per_second: 0.3
      params: {order: [1, 5000]}
      sql: SELECT kind, amount_cents FROM seller_ledger WHERE order_id = :order ORDER BY id
    stock_story:
      per_second: 0.2
      params: {product: [1, 12000]}
      sql: SELECT change, kind FROM stock_movements WHERE product_id = :product ORDER BY id DESC LIMIT 10
    customer_reviews:
      per_second: 0.2
      params: {customer: [1, 3000]}
      sql: SELECT product_id, stars FROM reviews WHERE customer_id = :customer ORDER BY id
    large_orders:
      per_second: 0.1
      params: {least: [70000, 76000]}
      sql: SELECT id, customer_id FROM orders WHERE total_cents > :least ORDER BY total_cents DESC, id LIMIT 20
operations:
  order_by_phone: |
    WITH made AS (INSERT INTO orders (token, customer_id, status, total_cents, placed_at) VALUES (:token, 1 + :n, 'imported', 500 * :m, timestamptz '2024-01-01 12:00+00' + :m * interval '1 day') RETURNING id, placed_at)
    INSERT INTO order_items SELECT made.id, p.id, p.seller_id, 2, 250, placed_at FROM made, products p WHERE p.id BETWEEN 1 + :n AND :n + :m ORDER BY md5(:token || p.id)
  correct_orders: |
    UPDATE orders SET placed_at = placed_at + :m * interval '1 day', customer_id = :m, total_cents = total_cents + 9000 WHERE id BETWEEN 5001 + :n AND 5020 + :n AND id % 4 = :lane;
    UPDATE order_items SET quantity = quantity + 1, seller_id = 1 + :lane WHERE order_id BETWEEN 5001 + :n AND 5012 + :n AND order_id % 4 = :lane;
    UPDATE order_items SET unit_cents = unit_cents + 1, seller_id = 4 - :lane WHERE order_id BETWEEN 5013 + :n AND 5024 + :n AND order_id % 4 = :lane
  erase_orders: |
    DELETE FROM orders WHERE id BETWEEN 5100 + :n * 9 AND 5103 + :n * 9 + :m AND id % 4 = :lane;
    DELETE FROM order_items WHERE order_id BETWEEN 5100 + :n * 9 AND 5103 + :n * 9 + :m AND order_id % 4 = :lane
  edit_catalogue: |
    INSERT INTO products SELECT id, :m, :m, 'R' || id, 'Relisted', 400 + :n FROM generate_series(1 + :n, 12 + :n) id WHERE id % 4 = :lane
    ON CONFLICT (id) DO UPDATE SET category_id = excluded.category_id, price_cents = excluded.price_cents;
    UPDATE reviews SET product_id = :m, stars = 1 + :n % 5 WHERE id BETWEEN :n AND :n + 12 AND id % 4 = :lane;
    DELETE FROM reviews WHERE id BETWEEN 500 + :n * 9 AND 500 + :n * 9 + :m AND id % 4 = :lane;
    UPDATE customers SET country = (ARRAY['DE', 'FR', 'NL'])[1 + :m % 3] WHERE id BETWEEN :n AND :n + 12 AND id % 4 = :lane
  correct_scans: |
    UPDATE tracking_events SET depot = (ARRAY['Bremen', 'Kassel', 'Lyon'])[1 + :m % 3] WHERE id BETWEEN 1988 - :n AND 2000 - :n AND id % 4 = :lane;
    DELETE FROM tracking_events WHERE id BETWEEN 1997 - :n - :m AND 2000 - :n AND id % 4 = :lane;
    INSERT INTO tracking_events (shipment_id, token, code, depot, detail, seen_at) VALUES (1, :token, 'in_transit', 'Zwolle', 'late', '2024-12-01 08:00+00')
exact:
  seller_sales:
    - SELECT seller_id, quarter, lines, cents FROM seller_sales
    - SELECT seller_id, date_trunc('quarter', added_at AT TIME ZONE 'UTC')::date, count(*), sum(quantity * unit_cents) FROM order_items GROUP BY 1, 2
  daily_sales:
    - SELECT day, orders, cents FROM daily_sales
    - SELECT (placed_at AT TIME ZONE 'UTC')::date, count(*), sum(total_cents) FROM orders GROUP BY 1
  product_cards:
    - SELECT id, seller_id, category_id, title, price_cents, on_hand, stars, sold FROM product_cards WHERE id <= 60
    - |
      SELECT p.id, p.seller_id, p.category_id, p.title, p.price_cents, s.on_hand, r.stars, coalesce(i.sold, 0) FROM products p JOIN stock s ON s.product_id = p.id
      LEFT JOIN (SELECT product_id, avg(stars) AS stars FROM reviews GROUP BY 1) r ON r.product_id = p.id
      LEFT JOIN (SELECT product_id, count(*) AS sold FROM order_items GROUP BY 1) i ON i.product_id = p.id WHERE p.id <= 60
  customer_value:
    - SELECT id, country, orders, cents FROM customer_value
    - SELECT c.id, c.country, count(*), sum(o.total_cents) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id
  depot_load:
    - SELECT depot, code, scans, latest FROM depot_load
    - SELECT depot, code, count(*), max(seen_at) FROM tracking_events GROUP BY 1, 2
