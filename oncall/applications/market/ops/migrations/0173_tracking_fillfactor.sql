-- leaves room for notified_at
ALTER TABLE tracking_events SET (fillfactor = 45);
