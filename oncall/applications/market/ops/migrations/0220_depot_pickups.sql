ALTER TABLE depots ALTER last_pickup SET NOT NULL;
