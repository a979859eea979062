BEGIN;
LOCK payments IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMP TABLE repeats AS
SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY provider_ref ORDER BY id) AS copy,
           provider_ref = first_value(provider_ref) OVER (PARTITION BY order_id ORDER BY id) AS is_first_charge FROM payments) p WHERE copy > 1;
DELETE FROM payments WHERE id IN (SELECT id FROM repeats);
CREATE UNIQUE INDEX payments_provider_ref ON payments (provider_ref);

INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents)
SELECT seller_id, order_id, 'correction', -sum(quantity * unit_cents) FROM repeats JOIN order_items USING (order_id) WHERE is_first_charge GROUP BY 1, 2 ORDER BY 1, 2;

UPDATE customers c SET points = c.points - r.points
FROM (SELECT customer_id, sum(amount_cents / 100) AS points FROM repeats JOIN orders o ON o.id = order_id WHERE is_first_charge GROUP BY 1) r WHERE r.customer_id = c.id;
WITH voided AS (
    UPDATE vouchers SET state = 'void' WHERE id IN (
        SELECT id FROM (SELECT v.id, points, row_number() OVER (PARTITION BY c.id ORDER BY v.id DESC) AS nth
                        FROM vouchers v JOIN customers c ON c.id = customer_id WHERE state = 'open' AND points < 0) o WHERE points + 200 * (nth - 1) < 0)
    RETURNING customer_id)
UPDATE customers c SET points = points + 200 * v.vouchers FROM (SELECT customer_id, count(*) AS vouchers FROM voided GROUP BY 1) v WHERE v.customer_id = c.id;

UPDATE refunds r SET state = 'cancelled' WHERE state = 'queued' AND EXISTS (SELECT FROM refunds e WHERE e.provider_ref = r.provider_ref AND e.id < r.id AND e.state <> 'cancelled');
INSERT INTO write_offs (provider_ref, amount_cents, reason)
SELECT provider_ref, sum(amount_cents) - min(amount_cents), 'over_refund' FROM refunds WHERE state = 'sent' GROUP BY 1 HAVING count(*) > 1;
COMMIT;
DROP INDEX CONCURRENTLY payments_ref_received;
