INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents)
VALUES (214, (SELECT id FROM properties WHERE code = 'LIS'), '2026-06-19', '2026-06-24', 18500);
