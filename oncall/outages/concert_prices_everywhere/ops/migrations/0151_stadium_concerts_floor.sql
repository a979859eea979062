INSERT INTO rate_approvals VALUES (219, 'Stadium concerts', 3, '2026-06-20', '2026-06-21', 24950);
INSERT INTO rate_floors (approval_id, property_id, first_date, last_date, floor_cents)
VALUES (219, (SELECT id FROM properties WHERE code = 'DUB'), '2026-06-20', '2026-06-21', 24950);
