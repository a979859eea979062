SELECT shipment_id, depot, detail FROM tracking_events
WHERE (to_tsvector('english', detail) || to_tsvector('german', detail) || to_tsvector('french', detail) || to_tsvector('dutch', detail)) @@ to_tsquery('simple', 'damag | beschad | endommag | beschadigd');
