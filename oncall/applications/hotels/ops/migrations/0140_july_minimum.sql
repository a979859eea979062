INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents) VALUES (217, NULL, '2026-07-03', '2026-07-05', 12500);
