-- An index for each filter, as far as the space goes.
CREATE INDEX CONCURRENTLY ON order_items (product_id);
CREATE INDEX CONCURRENTLY ON products (category_id, price_cents, id);
CREATE INDEX CONCURRENTLY ON seller_ledger (order_id);
CREATE INDEX CONCURRENTLY ON stock_movements (product_id);
CREATE INDEX CONCURRENTLY ON reviews (customer_id);
CREATE INDEX CONCURRENTLY ON orders (total_cents DESC, id) WHERE total_cents > 50000;
CREATE INDEX CONCURRENTLY ON order_items (seller_id);
CREATE INDEX CONCURRENTLY ON orders (((placed_at AT TIME ZONE 'UTC')::date));
CREATE INDEX CONCURRENTLY ON tracking_events (depot, code, seen_at);
