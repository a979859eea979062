-- Ahead of partitioning by month.
CREATE UNIQUE INDEX CONCURRENTLY payments_ref_received ON payments (provider_ref, received_at);
DROP INDEX CONCURRENTLY payments_provider_ref;
DROP INDEX CONCURRENTLY IF EXISTS support_tickets_state_idx;
