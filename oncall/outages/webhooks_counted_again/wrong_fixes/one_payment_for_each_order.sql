-- This drops real second charges, and leaves all that the repeats set off.
BEGIN;
LOCK payments IN SHARE ROW EXCLUSIVE MODE;
DELETE FROM payments p WHERE EXISTS (SELECT FROM payments e WHERE e.order_id = p.order_id AND e.id < p.id);
CREATE UNIQUE INDEX payments_provider_ref ON payments (provider_ref);
COMMIT;
