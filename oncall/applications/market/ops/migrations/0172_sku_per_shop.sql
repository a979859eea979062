ALTER TABLE products ADD UNIQUE (seller_id, sku);
