INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents)
VALUES (215, (SELECT id FROM properties WHERE code = 'VIE'), '2026-06-21', '2026-06-23', 21000);
