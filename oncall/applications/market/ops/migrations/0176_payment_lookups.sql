CREATE UNIQUE INDEX CONCURRENTLY payments_provider_ref ON payments (provider_ref);
CREATE INDEX CONCURRENTLY ON payments (order_id);
