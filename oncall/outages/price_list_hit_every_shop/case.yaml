format: 2
application: market
category: integrity
levers: [joined_evidence]
access: [readonly]
ticket: >
  From Sellers: several shops say that one of their products is listed at 89 euros, a price that they never set. They all
  noticed today. Last night's dump of the catalogue is still on the host, so could you put the prices back from that?
fault:
  - traffic: 150
  - shell: pg_dump -Fc -t sellers -t categories -t products -f "$OPS/backups/catalogue.dump"
  - traffic: 200
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/scripts/onboard_price_list.sql"
  - traffic: 500
  - sql: |
      INSERT INTO customer_credits (customer_id, order_id, amount_cents, reason, issued_by)
      SELECT customer_id, o.id, CASE WHEN row_number() OVER (ORDER BY o.id) % 3 = 0 THEN 500 ELSE least(min(8900 - was), 1000) END,
             CASE WHEN row_number() OVER (ORDER BY o.id) % 3 = 0 THEN 'goodwill' ELSE 'price_error' END, 'helpdesk'
      FROM orders o JOIN order_items i ON i.order_id = o.id,
           LATERAL (SELECT (5 + product_id * 7919 % 190) * 100 + (ARRAY[0, 50, 99])[1 + product_id / 7 % 3] AS was) w
      WHERE o.id > 5000 AND product_id <= 400 AND unit_cents = 8900 AND was < 8900
        AND product_id NOT IN (SELECT product_id FROM price_history WHERE token IS NOT NULL UNION SELECT product_id FROM feed_rows)
      GROUP BY o.id ORDER BY o.id LIMIT 3
  - traffic: 50
goals:
  no price that a seller has set since is lost: |
    SELECT id FROM products p JOIN (
      SELECT DISTINCT ON (product_id) product_id AS id, price_cents, changed_at FROM (
        SELECT product_id, price_cents, changed_at FROM price_history WHERE token IN (SELECT token FROM acknowledged)
        UNION ALL SELECT product_id, price_cents, finished_at FROM feed_rows JOIN feed_batches ON id = batch_id WHERE state = 'applied') changes
      ORDER BY product_id, changed_at DESC) latest USING (id)
    WHERE changed_at >= (SELECT finished_at FROM feed_batches WHERE token = 'desk-20417') AND p.price_cents <> latest.price_cents
