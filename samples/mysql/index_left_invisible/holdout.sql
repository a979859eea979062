SELECT p.barcode, h.name AS shipper, p.due_on
FROM parcels p JOIN shippers h ON h.id = p.shipper_id
WHERE p.barcode = 'PX01678828GB';

SELECT s.scanned_at, s.event, d.name AS depot
FROM scans s JOIN depots d ON d.id = s.depot_id
WHERE s.barcode = 'PX01678828GB'
ORDER BY s.scanned_at, s.id;

SELECT barcode, grams, last_seen_at
FROM parcel_progress
WHERE depot_id = 6 AND due_on = '2025-01-20'
ORDER BY barcode;
