-- Covered by another index, or never scanned.
DROP INDEX CONCURRENTLY IF EXISTS orders_customer_id_idx;
DROP INDEX CONCURRENTLY IF EXISTS reviews_stars_idx;
