ALTER TABLE rate_plans ADD COLUMN cap_cents int;
INSERT INTO rate_plans VALUES (4, 'Corporate', 0, 19000);
