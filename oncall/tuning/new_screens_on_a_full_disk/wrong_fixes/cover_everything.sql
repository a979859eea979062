-- They help, but take several times the room that there is.
CREATE INDEX CONCURRENTLY ON shop_visits (customer_id, id) INCLUDE (product_id);
CREATE INDEX CONCURRENTLY ON shop_visits (product_id) INCLUDE (seconds);
