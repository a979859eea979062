SELECT count(*), count(shopper_id) AS signed_in FROM abandoned_carts WHERE touched_on < '2025-05-20';

BEGIN;
WITH gone AS (
    DELETE FROM carts WHERE status = 'open' AND shopper_id IS NULL AND touched_on < '2025-05-13' RETURNING subtotal_cents
)
SELECT count(*), sum(subtotal_cents) FROM gone;
ROLLBACK;
