-- The old shop's history. Its orders were settled there, so they have no payments or ledger entries.
INSERT INTO orders (id, token, customer_id, status, total_cents, placed_at)
SELECT 5000 + n, 'old-' || n, 1 + n * 31 % 3000, 'imported', sum(k * (500 + (n * 53 + k * 977) % 9000)), timestamptz '2024-01-01 00:00+00' + n * interval '43 min'
FROM generate_series(1, 12000) n, generate_series(1, 2 + n % 3) k GROUP BY n ORDER BY n;
SELECT setval('orders_id_seq', 17000);
INSERT INTO order_items SELECT o.id, p.id, p.seller_id, k, 500 + (n * 53 + k * 977) % 9000, o.placed_at - interval '5 min'
FROM generate_series(1, 12000) n JOIN orders o ON o.id = 5000 + n CROSS JOIN generate_series(1, 2 + n % 3) k JOIN products p ON p.id = 1 + (n * 101 + k * 2503) % 12000 ORDER BY 1, 2;
INSERT INTO tracking_events (shipment_id, token, code, depot, detail, seen_at, notified_at)
SELECT 1000 + n / 6, 'old-' || n, (ARRAY['collected', 'in_transit', 'at_depot', 'out_for_delivery'])[1 + n % 4], (ARRAY['Bremen', 'Kassel', 'Leipzig', 'Lille', 'Lyon', 'Tilburg', 'Zwolle'])[1 + n % 7],
       '', timestamptz '2024-11-01 00:00+00' + n * interval '6 min', '2025-01-01 00:00+00' FROM generate_series(1, 12000) n;
UPDATE consumer_offsets SET position = 14000;

CREATE VIEW seller_sales AS
SELECT seller_id, date_trunc('quarter', added_at AT TIME ZONE 'UTC')::date AS quarter, count(*) AS lines, sum(quantity * unit_cents) AS cents FROM order_items GROUP BY 1, 2;
CREATE VIEW daily_sales AS SELECT (placed_at AT TIME ZONE 'UTC')::date AS day, count(*) AS orders, sum(total_cents) AS cents FROM orders GROUP BY 1;
CREATE VIEW product_cards AS
SELECT p.id, p.seller_id, p.category_id, p.title, p.price_cents, s.on_hand, (SELECT avg(stars) FROM reviews r WHERE r.product_id = p.id) AS stars,
       (SELECT count(*) FROM order_items i WHERE i.product_id = p.id) AS sold
FROM products p JOIN stock s ON s.product_id = p.id;
CREATE VIEW customer_value AS
SELECT c.id, c.country, count(*) AS orders, sum(o.total_cents) AS cents FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id;
CREATE VIEW depot_load AS SELECT depot, code, count(*) AS scans, max(seen_at) AS latest FROM tracking_events GROUP BY 1, 2;

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE orders, order_items, tracking_events, consumer_offsets;
