CREATE INDEX CONCURRENTLY refunds_queued ON refunds (id) WHERE state = 'queued';
