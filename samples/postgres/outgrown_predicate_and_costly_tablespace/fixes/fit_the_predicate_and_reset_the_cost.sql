CREATE INDEX CONCURRENTLY callouts_not_closed ON callouts (raised_at) WHERE phase <> 'closed';
DROP INDEX CONCURRENTLY callouts_outstanding;
ALTER TABLESPACE pg_default RESET (random_page_cost);
