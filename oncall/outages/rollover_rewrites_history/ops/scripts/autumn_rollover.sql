-- The 2024 fixes.
UPDATE agreements SET tariff_id = 1, fixed_until = NULL
WHERE tariff_id IN (4, 5) AND fixed_until < today()
-- AND customer_id BETWEEN 1641 AND 1659
;
