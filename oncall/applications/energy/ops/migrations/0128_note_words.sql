CREATE INDEX CONCURRENTLY visit_events_words ON visit_events USING gin (to_tsvector('english', note)) WITH (fastupdate = off);
