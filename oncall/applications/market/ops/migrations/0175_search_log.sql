CREATE TABLE search_log (token text NOT NULL, category_id int NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp());
