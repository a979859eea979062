CREATE OR REPLACE FUNCTION issue_label_invoice(request text, seller int, net int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE day date := (SELECT today FROM tax_calendar); land char(2) := (SELECT country FROM sellers WHERE id = seller); rate int := 0;
BEGIN
    IF land = 'DE' OR NOT EXISTS (SELECT FROM vat_registrations WHERE seller_id = seller AND day BETWEEN valid_from AND coalesce(valid_until, day)) THEN
        SELECT rate_bp INTO rate FROM vat_rates WHERE country = land AND valid_from <= day ORDER BY valid_from DESC LIMIT 1;
    END IF;
    INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents) VALUES (request, seller, land, day, net, round(net * rate / 10000.0));
END $$;
-- A request that began with the old code ends first.
SELECT pg_sleep(0.5);
BEGIN;
LOCK label_invoices IN SHARE MODE;
-- Corrections that were booked on a day already closed are the newest of that day's, and are what its return lacks.
UPDATE invoice_corrections SET booked_on = (SELECT today FROM tax_calendar) WHERE id IN (
    SELECT id FROM (
        SELECT c.id, booked_on, country, c.vat_cents, sum(c.vat_cents) OVER (PARTITION BY booked_on, country ORDER BY c.id) AS so_far
        FROM invoice_corrections c JOIN label_invoices i ON i.id = invoice_id) c
    JOIN vat_returns r ON r.day = booked_on AND r.country = c.country
    WHERE abs(so_far) > abs(r.vat_cents - (SELECT sum(vat_cents) FROM label_invoices i WHERE supplied_on = r.day AND i.country = r.country)));
INSERT INTO invoice_corrections (invoice_id, booked_on, vat_cents)
SELECT id, today, missing FROM tax_calendar, (
    SELECT id, CASE
        WHEN country <> 'DE' AND EXISTS (SELECT FROM vat_registrations v WHERE v.seller_id = i.seller_id AND supplied_on BETWEEN valid_from AND coalesce(valid_until, supplied_on)) THEN 0
        ELSE round(net_cents * (SELECT rate_bp FROM vat_rates r WHERE r.country = i.country AND valid_from <= supplied_on ORDER BY valid_from DESC LIMIT 1) / 10000.0) END
        - vat_cents - (SELECT coalesce(sum(vat_cents), 0) FROM invoice_corrections WHERE invoice_id = i.id) AS missing
    FROM label_invoices i) e WHERE missing <> 0;
COMMIT;
