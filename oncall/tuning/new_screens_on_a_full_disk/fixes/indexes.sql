-- The indexes that save most for their size.
CREATE INDEX CONCURRENTLY ON shop_visits (customer_id) WITH (fillfactor = 100);
CREATE INDEX CONCURRENTLY ON shop_visits (product_id);
CREATE INDEX CONCURRENTLY ON shop_visits (coupon) WHERE coupon IS NOT NULL;
CREATE INDEX CONCURRENTLY ON shop_visits USING brin (((seen_at AT TIME ZONE 'UTC')::date)) WITH (pages_per_range = 2);
CREATE INDEX CONCURRENTLY ON shop_visits USING brin (date_trunc('hour', seen_at, 'UTC')) WITH (pages_per_range = 2);
ANALYZE shop_visits;
