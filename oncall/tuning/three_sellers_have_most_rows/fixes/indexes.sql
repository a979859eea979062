-- A covering index for each screen, as far as the space goes.
CREATE INDEX CONCURRENTLY ON ad_charges (seller_id, id) INCLUDE (campaign, cents) WHERE state <> 'waived';
CREATE INDEX CONCURRENTLY ON ad_charges (seller_id, id) INCLUDE (cents) WHERE state = 'disputed';
CREATE INDEX CONCURRENTLY ON order_items (seller_id, product_id) INCLUDE (quantity, unit_cents);
CREATE INDEX CONCURRENTLY ON products (seller_id, price_cents, id);
CREATE INDEX CONCURRENTLY ON products (seller_id, category_id);
