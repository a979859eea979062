CREATE TABLE ad_slots (page text, place int, floor_cents int NOT NULL, PRIMARY KEY (page, place));
