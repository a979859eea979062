-- Sellers 1 to 3 are the key accounts. Their past orders were settled elsewhere, so they have no payments or ledger entries.
UPDATE products SET seller_id = CASE WHEN id <= 7200 THEN 1 WHEN id <= 10200 THEN 2 ELSE 3 END, sku = 'K' || id WHERE id > 3600;
CLUSTER products USING products_pkey;
ALTER TABLE products SET WITHOUT CLUSTER;
CREATE TEMP TABLE sold AS
SELECT 5000 + n AS order_id, k, 500 + (n * 53 + k * 977) % 9000 AS cents,
       CASE WHEN n % 10 = 0 THEN 1 + (n * 7 + k * 401) % 1200 ELSE (ARRAY[4000, 4000, 4000, 4000, 8000, 8000, 11000])[1 + n % 7] + (n / 7 * 11 + k * 13) % 60 END AS product_id
FROM generate_series(1, 6000) n, generate_series(1, 4) k;
INSERT INTO orders (id, token, customer_id, status, total_cents, placed_at)
SELECT order_id, 'old-' || order_id, 1 + order_id * 31 % 3000, 'imported', sum(k * cents), timestamptz '2024-01-01 00:00+00' + order_id * interval '43 min' FROM sold GROUP BY 1 ORDER BY 1;
SELECT setval('orders_id_seq', 11000);
INSERT INTO order_items SELECT o.id, p.id, p.seller_id, k, cents, placed_at - interval '5 min' FROM sold JOIN orders o ON o.id = order_id JOIN products p ON p.id = product_id ORDER BY 1, 2;
DROP TABLE sold;

CREATE TABLE ad_charges (
    id bigserial PRIMARY KEY, token text, seller_id int NOT NULL, campaign int NOT NULL, cents int NOT NULL,
    state text NOT NULL DEFAULT 'billed' CHECK (state IN ('billed', 'disputed', 'waived')), charged_at timestamptz NOT NULL DEFAULT clock_timestamp());
INSERT INTO ad_charges (seller_id, campaign, cents, state, charged_at)
SELECT CASE WHEN n % 7 = 0 THEN 4 + n / 7 % 397 ELSE (ARRAY[1, 2, 1, 3, 1, 2])[n % 7] END, CASE WHEN n % 7 = 0 THEN 1 + n / 7 % 2 ELSE 1 + n / 7 % 12 END, 12 + n * 37 % 80,
       CASE WHEN n % 211 = 0 THEN 'disputed' WHEN n % 53 = 0 THEN 'waived' ELSE 'billed' END, timestamptz '2024-09-01 00:00+00' + n * interval '5 min'
FROM generate_series(1, 28000) n;
CREATE INDEX ad_charges_by_seller ON ad_charges (seller_id);

CREATE VIEW ad_spend AS SELECT seller_id, campaign, count(*) AS clicks, sum(cents) AS cents FROM ad_charges WHERE state <> 'waived' GROUP BY 1, 2;
CREATE VIEW product_sales AS SELECT seller_id, product_id, count(*) AS lines, sum(quantity * unit_cents) AS cents FROM order_items GROUP BY 1, 2;
CREATE VIEW shop_categories AS SELECT seller_id, category_id, count(*) AS listings FROM products GROUP BY 1, 2;
CREATE FUNCTION ad_statement(seller int) RETURNS TABLE (charge_id bigint, amount int, spent_so_far bigint) LANGUAGE sql STABLE AS $$
    SELECT id, cents, sum(cents) OVER (ORDER BY id) FROM ad_charges WHERE seller_id = seller AND state <> 'waived' ORDER BY id DESC LIMIT 15
$$;

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE products, orders, order_items, ad_charges;
