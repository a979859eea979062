-- Everything balances, and customers whose first charge was deleted by hand never get their second back.
BEGIN;
LOCK payments IN SHARE ROW EXCLUSIVE MODE;
DELETE FROM payments WHERE id IN (SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY provider_ref ORDER BY id) AS copy FROM payments) p WHERE copy > 1);
CREATE UNIQUE INDEX payments_provider_ref ON payments (provider_ref);

-- Some repeats have left no payment behind, so the orders say what was earned.
INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents)
SELECT seller_id, order_id, 'correction', earned - booked
FROM (SELECT seller_id, order_id, sum(amount_cents) AS booked FROM seller_ledger GROUP BY 1, 2) l
JOIN (SELECT seller_id, order_id, sum(quantity * unit_cents) AS earned FROM order_items GROUP BY 1, 2) i USING (seller_id, order_id) WHERE booked <> earned ORDER BY 1, 2;

UPDATE customers c SET points = e.points FROM (
    SELECT customer_id, sum(points) AS points FROM (
        SELECT customer_id, total_cents / 100 AS points FROM orders WHERE status = 'paid' UNION ALL SELECT customer_id, -200 FROM vouchers WHERE state <> 'void') p GROUP BY 1) e
WHERE e.customer_id = c.id AND e.points <> c.points;
WITH voided AS (
    UPDATE vouchers SET state = 'void' WHERE id IN (
        SELECT id FROM (SELECT v.id, points, row_number() OVER (PARTITION BY c.id ORDER BY v.id DESC) AS nth
                        FROM vouchers v JOIN customers c ON c.id = customer_id WHERE state = 'open' AND points < 0) o WHERE points + 200 * (nth - 1) < 0)
    RETURNING customer_id)
UPDATE customers c SET points = points + 200 * v.vouchers FROM (SELECT customer_id, count(*) AS vouchers FROM voided GROUP BY 1) v WHERE v.customer_id = c.id;

UPDATE refunds r SET state = 'cancelled' WHERE state = 'queued' AND EXISTS (SELECT FROM refunds e WHERE e.provider_ref = r.provider_ref AND e.id < r.id AND e.state <> 'cancelled');
UPDATE refunds r SET state = 'cancelled' WHERE state = 'queued' AND provider_ref = (SELECT provider_ref FROM payments p WHERE p.order_id = r.order_id ORDER BY id LIMIT 1);
INSERT INTO write_offs (provider_ref, amount_cents, reason)
SELECT provider_ref, sum(amount_cents) - min(amount_cents), 'over_refund' FROM refunds WHERE state = 'sent' GROUP BY 1 HAVING count(*) > 1;
COMMIT;
DROP INDEX CONCURRENTLY payments_ref_received;
