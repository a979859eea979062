BEGIN;
CREATE TEMP TABLE list (sku, price_cents) ON COMMIT DROP AS VALUES ('1001', 8900), ('1003', 4250), ('1007', 12900);
UPDATE products p SET price_cents = l.price_cents FROM list l WHERE l.sku = p.sku;
WITH batch AS (INSERT INTO feed_batches (token, state) VALUES ('desk-20417', 'applied') RETURNING id)
INSERT INTO feed_rows SELECT batch.id, p.id, l.price_cents FROM batch, list l JOIN products p USING (sku) WHERE p.seller_id = 20;
COMMIT;
