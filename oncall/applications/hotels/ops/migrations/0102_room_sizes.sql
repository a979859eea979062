ALTER TABLE room_types ADD COLUMN square_metres smallint NOT NULL;
