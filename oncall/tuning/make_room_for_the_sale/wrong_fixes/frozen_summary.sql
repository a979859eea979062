-- Nothing keeps the copy up to date.
CREATE INDEX CONCURRENTLY ON order_items (product_id);
CREATE TABLE depot_totals AS TABLE depot_load;
CREATE OR REPLACE VIEW depot_load AS TABLE depot_totals;
