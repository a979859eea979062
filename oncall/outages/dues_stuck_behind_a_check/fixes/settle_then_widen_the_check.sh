psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE TEMP TABLE console (at timestamp, charge text, mandate text, period date, amount_cents int, event text);
\copy console FROM '$OPS/provider/console_export.csv' CSV HEADER
BEGIN;
LOCK dues IN SHARE ROW EXCLUSIVE MODE;
-- The dues that the first errors name are gone, and their memberships have moved on.
INSERT INTO dues (membership_id, period, amount_cents)
SELECT id, renews_on - 30, fee_cents FROM memberships m WHERE NOT EXISTS (SELECT FROM dues WHERE membership_id = m.id AND period = m.renews_on - 30) ORDER BY id;
WITH paid_ahead AS (
    UPDATE memberships s SET renews_on = renews_on + 30 FROM console c JOIN mandates m ON m.ref = c.mandate
    WHERE s.id = m.membership_id AND s.renews_on = c.period AND event = 'succeeded' AND charge NOT IN (SELECT charge FROM console WHERE event = 'reversed')
    RETURNING s.id, c.period, s.fee_cents)
INSERT INTO dues (membership_id, period, amount_cents) TABLE paid_ahead;
WITH paid AS (
    UPDATE dues d SET state = 'collected' FROM console c JOIN mandates m ON m.ref = c.mandate
    WHERE d.membership_id = m.membership_id AND d.period = c.period AND d.state = 'due'
      AND event = 'succeeded' AND charge NOT IN (SELECT charge FROM console WHERE event = 'reversed')
    RETURNING d.id, c.amount_cents)
INSERT INTO dues_receipts SELECT id, 'console', amount_cents FROM paid;
UPDATE dues SET state = 'waived' WHERE state = 'due' AND membership_id IN (SELECT id FROM memberships WHERE ended_on IS NOT NULL);
ALTER TABLE dues_receipts DROP CONSTRAINT dues_receipts_channel, ADD CONSTRAINT dues_receipts_channel CHECK (channel IN ('card', 'sepa', 'debit', 'console'));
COMMIT;
SQL
