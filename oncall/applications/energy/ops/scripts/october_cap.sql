-- Rates from 1 October.
BEGIN;
UPDATE tariff_rates SET valid_to = '2025-10-01' WHERE tariff_id <= 3 AND valid_to IS NULL;
INSERT INTO tariff_rates VALUES (1, '2025-10-01', NULL, 26.350, 53.680), (2, '2025-10-01', NULL, 24.900, 56.200), (3, '2025-10-01', NULL, 27.150, 49.000);
COMMIT;
