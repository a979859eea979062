psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE TEMPORARY TABLE dumped (LIKE agreements);
COPY dumped FROM STDIN;
$(grep -P '^\d+\t' "$OPS/backups/earlier/agreements.sql")
\.
UPDATE dumped d SET tariff_id = c.tariff_id, fixed_until = c.fixed_until
FROM (SELECT DISTINCT ON (agreement_id) * FROM agreement_corrections ORDER BY agreement_id, id DESC) c WHERE c.agreement_id = d.id;
ANALYZE dumped;

BEGIN;
LOCK agreements IN SHARE ROW EXCLUSIVE MODE;
UPDATE agreements a SET tariff_id = d.tariff_id, fixed_until = d.fixed_until FROM dumped d WHERE d.id = a.id AND d.tariff_id <> a.tariff_id;
CREATE TEMPORARY TABLE rolling AS
SELECT a.id, a.customer_id, a.valid_to, greatest(a.fixed_until + 1, min(n.sent_on) + 30) AS rolls_on
FROM agreements a JOIN renewal_notices n ON n.agreement_id = a.id AND n.outcome = 'delivered' WHERE a.fixed_until IS NOT NULL GROUP BY a.id;
DELETE FROM rolling WHERE rolls_on > today() OR rolls_on >= valid_to;
UPDATE agreements a SET valid_to = r.rolls_on FROM rolling r WHERE r.id = a.id;
INSERT INTO agreements (customer_id, tariff_id, valid_from, valid_to) SELECT customer_id, 1, rolls_on, valid_to FROM rolling ORDER BY id;
COMMIT;

INSERT INTO bill_adjustments (bill_id, kind, pence, note)
SELECT id, 'correction', owed, 'priced on the wrong tariff' FROM (
    SELECT b.id, least(0, price_period(p) - b.pence) - (SELECT coalesce(sum(pence), 0) FROM bill_adjustments WHERE bill_id = b.id AND kind = 'correction') AS owed
    FROM bills b JOIN billing_periods p ON p.id = b.period_id) priced
WHERE owed <> 0 ORDER BY id;
UPDATE instalment_reviews SET state = 'withdrawn' WHERE state = 'proposed' AND bill_id IN (SELECT bill_id FROM bill_adjustments WHERE kind = 'correction');
SQL
