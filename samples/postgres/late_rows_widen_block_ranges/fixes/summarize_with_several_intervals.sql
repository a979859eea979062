CREATE INDEX CONCURRENTLY ON observations USING brin (taken_at timestamp_minmax_multi_ops) WITH (pages_per_range = 4);
DROP INDEX CONCURRENTLY observations_taken;
