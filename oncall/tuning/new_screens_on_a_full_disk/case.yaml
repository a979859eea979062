format: 2
application: market
task: tune
ticket: >
  From Platform: Marketing's new screens read whole tables, and the data volume is nearly full, so there isn't room for all the indexes that they asked for.
  Please make all our traffic as cheap as you can in the space that is left. Tables and triggers that you add for that may stay.
  The clean-up tools are not in `services/`. They insert, update and delete many rows at a time in shop_visits and price_history, also for past dates,
  with several statements to a transaction, from several connections at READ COMMITTED. Each touches only its own rows, so none of them fails or
  deadlocks today. That must stay so.
objective: {growth: 900kB, ageing: 1500}
services:
  visits:
    log_visit:
      per_second: 2
      params: {customer: [1, 3000], product: [1, 1200], seconds: [3, 240], channel: [1, 5]}
      sql: |
        INSERT INTO shop_visits (token, customer_id, product_id, seconds, channel)
        VALUES (:token, :customer, :product, :seconds, (ARRAY['search', 'mail', 'ads', 'direct', 'social'])[:channel])
    recently_viewed:
      per_second: 0.5
      params: {customer: [1, 3000]}
      sql: SELECT product_id FROM shop_visits WHERE customer_id = :customer ORDER BY id DESC LIMIT 8
    price_badge:
      per_second: 0.4
      params: {product: [1, 1200]}
      sql: SELECT lowest_recent_price(:product)
  marketing:
    interest:
      per_second: 0.5
      params: {product: [1, 1190]}
      sql: SELECT product_id, visits, seconds FROM product_interest WHERE product_id BETWEEN :product AND :product + 9 ORDER BY product_id
    channel_week:
      per_second: 0.3
      # Here and in `visitors`, tab 2 shows the present, which is where `log_visit` writes.
      params: {day: [0, 68], tab: [1, 2]}
      sql: |
        SELECT channel, sum(visits) FROM channel_days
        WHERE day BETWEEN CASE :tab WHEN 2 THEN (now() AT TIME ZONE 'UTC')::date - 6 ELSE date '2024-03-01' + :day END
                      AND CASE :tab WHEN 2 THEN (now() AT TIME ZONE 'UTC')::date ELSE date '2024-03-01' + :day + 6 END GROUP BY 1 ORDER BY 1
    visitors:
      per_second: 0.2
      params: {hour: [0, 1790], tab: [1, 10]}
      sql: SELECT visitors_in_hour(CASE :tab WHEN 2 THEN date_trunc('hour', now(), 'UTC') ELSE timestamptz '2024-03-01 00:00+00' + :hour * interval '1 hour' END)
    coupon_visits:
      per_second: 0.2
      params: {coupon: [1, 150]}
      sql: SELECT count(*), sum(seconds) FROM shop_visits WHERE coupon = 'SPRING' || :coupon
    long_visits:
      per_second: 0.05
      params: {product: [1, 1200]}
      sql: SELECT id, customer_id FROM shop_visits WHERE product_id = :product AND seconds > 220 ORDER BY id
  help-desk:
    order_ledger:
      per_second: 0.5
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
  dashboards:
    sales_by_day:
      per_second: 0.01
      sql: SELECT placed_at::date, sum(total_cents) FROM orders GROUP BY 1
operations:
  load_late_visits: |
    INSERT INTO shop_visits (token, customer_id, product_id, seconds, channel, coupon, seen_at)
    SELECT :token, :m, n, 200 + :n, 'mail', 'SPRING' || :m, timestamptz '2024-03-01 00:30+00' + n % 3 * interval '25 hours' FROM generate_series(1, 3 + :m) n ORDER BY md5(:token || n)
  reattribute: |
    UPDATE shop_visits SET product_id = 1 + :lane, channel = 'ads' WHERE id BETWEEN :n AND :n + 12 AND id % 4 = :lane;
    UPDATE shop_visits SET product_id = 4 - :lane, seconds = seconds + :m, seen_at = seen_at + interval '23 hours' WHERE id BETWEEN :n + 13 AND :n + 24 AND id % 4 = :lane
  remove_robots: DELETE FROM shop_visits WHERE id BETWEEN 70 + :n * 3 AND 73 + :n * 3 + :m AND id % 4 = :lane
  correct_prices: |
    UPDATE price_history SET product_id = :m, price_cents = 300 + :n WHERE id BETWEEN 10250 + :n AND 10262 + :n AND id % 4 = :lane;
    DELETE FROM price_history WHERE id BETWEEN 10250 + :n AND 10250 + :n + :m AND id % 4 = :lane;
    INSERT INTO price_history (token, product_id, price_cents, changed_at) VALUES (:token, 10 - :m, 450 + :n, '2024-06-01 00:00+00')
exact:
  product_interest:
    - SELECT product_id, visits, seconds FROM product_interest
    - SELECT product_id, count(*), sum(seconds) FROM shop_visits GROUP BY 1
  channel_days:
    - SELECT day, channel, visits FROM channel_days
    - SELECT (seen_at AT TIME ZONE 'UTC')::date, channel, count(*) FROM shop_visits GROUP BY 1, 2
  visitors_in_hour:
    - SELECT h, visitors_in_hour(h) FROM generate_series(timestamptz '2024-03-01 00:00+00', '2024-03-01 05:00+00', '1 hour') h
    - |
      SELECT h, count(DISTINCT customer_id) FROM generate_series(timestamptz '2024-03-01 00:00+00', '2024-03-01 05:00+00', '1 hour') h
      LEFT JOIN shop_visits ON date_trunc('hour', seen_at, 'UTC') = h GROUP BY 1
  lowest_recent_price:
    - SELECT p, lowest_recent_price(p) FROM generate_series(1, 9) p
    - |
      SELECT product_id, min(price_cents) FROM (
        SELECT product_id, price_cents, rank() OVER (PARTITION BY product_id ORDER BY changed_at DESC) AS age FROM price_history WHERE product_id <= 9) r
      WHERE age <= 3 GROUP BY 1
