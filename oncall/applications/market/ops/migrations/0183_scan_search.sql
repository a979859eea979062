CREATE INDEX CONCURRENTLY tracking_events_words ON tracking_events USING gin
    ((to_tsvector('english', detail) || to_tsvector('german', detail) || to_tsvector('french', detail) || to_tsvector('dutch', detail))) WITH (fastupdate = off);
