INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents) VALUES (208, NULL, '2026-01-01', '2026-12-31', 8500);
