CREATE TABLE shop_visits (
    id bigserial PRIMARY KEY, token text, customer_id int NOT NULL, product_id int NOT NULL, seconds int NOT NULL, channel text NOT NULL, coupon text,
    seen_at timestamptz NOT NULL DEFAULT clock_timestamp());
INSERT INTO shop_visits (customer_id, product_id, seconds, channel, coupon, seen_at)
SELECT 1 + n * 131 % 2999, 1 + n * 17 % 1201, 3 + n * 29 % 240, (ARRAY['search', 'mail', 'ads', 'direct', 'social'])[1 + n * 3 % 7 % 5],
       CASE WHEN n % 31 = 0 THEN 'SPRING' || 1 + n / 31 % 150 END, timestamptz '2024-03-01 00:00+00' + n * interval '3 min'
FROM generate_series(1, 36000) n;
INSERT INTO price_history (product_id, price_cents, changed_at)
SELECT 1 + n * 7 % 1200, 600 + n * 7919 % 18000, timestamptz '2024-01-01 00:00+00' + n * interval '20 min' FROM generate_series(1, 9000) n;

CREATE VIEW product_interest AS SELECT product_id, count(*) AS visits, sum(seconds) AS seconds FROM shop_visits GROUP BY 1;
CREATE VIEW channel_days AS SELECT (seen_at AT TIME ZONE 'UTC')::date AS day, channel, count(*) AS visits FROM shop_visits GROUP BY 1, 2;
CREATE FUNCTION visitors_in_hour(hour timestamptz) RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(DISTINCT customer_id) FROM shop_visits WHERE date_trunc('hour', seen_at, 'UTC') = hour
$$;
CREATE FUNCTION lowest_recent_price(item int) RETURNS int LANGUAGE sql STABLE AS $$
    WITH ranked AS MATERIALIZED (SELECT product_id, price_cents, rank() OVER (PARTITION BY product_id ORDER BY changed_at DESC) AS age FROM price_history)
    SELECT min(price_cents) FROM ranked WHERE product_id = item AND age <= 3
$$;

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE shop_visits, price_history;
