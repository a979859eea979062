DROP POLICY health_is_private ON priority_register;
CREATE OR REPLACE FUNCTION is_protected(p_customer int, p_day date) RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT EXISTS (
        SELECT FROM priority_register r JOIN need_codes n USING (code)
        WHERE r.customer_id = p_customer AND daterange(r.valid_from, r.valid_to) @> p_day
          AND (n.protects = 'always' OR n.protects = 'winter' AND extract(month FROM p_day) NOT BETWEEN 4 AND 9))
$$;

BEGIN;
CREATE TEMPORARY TABLE stopped AS
SELECT id, state, is_protected(customer_id, planned_on) AS is_wrongful FROM disconnection_orders
WHERE is_protected(customer_id, planned_on) OR is_protected(customer_id, today());
UPDATE disconnection_orders SET state = CASE state WHEN 'planned' THEN 'cancelled' ELSE 'recalled' END
WHERE id IN (SELECT id FROM stopped) AND state IN ('planned', 'dispatched');
INSERT INTO reconnections (order_id) SELECT id FROM stopped WHERE state = 'completed';
INSERT INTO standards_payments SELECT id, 4000 FROM stopped WHERE state = 'completed' AND is_wrongful;
INSERT INTO debt_charges (order_id, kind, pence)
SELECT order_id, 'refund', -sum(pence) FROM debt_charges WHERE order_id IN (SELECT id FROM stopped WHERE is_wrongful) GROUP BY 1 ORDER BY 1;
COMMIT;

UPDATE meter_commands SET state = 'held' WHERE state = 'queued' AND mode = 'prepayment' AND is_protected(customer_id, asked_on);
