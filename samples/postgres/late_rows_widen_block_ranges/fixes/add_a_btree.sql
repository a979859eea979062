CREATE INDEX CONCURRENTLY ON observations (taken_at);
