CREATE OR REPLACE FUNCTION issue_label_invoice(request text, seller int, net int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE day date := (SELECT today FROM tax_calendar); land char(2) := (SELECT country FROM sellers WHERE id = seller); rate int := 0;
BEGIN
    IF land = 'DE' OR NOT EXISTS (SELECT FROM vat_registrations WHERE seller_id = seller AND day BETWEEN valid_from AND coalesce(valid_until, day)) THEN
        SELECT rate_bp INTO rate FROM vat_rates WHERE country = land AND valid_from <= day ORDER BY valid_from DESC LIMIT 1;
    END IF;
    INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents) VALUES (request, seller, land, day, net, round(net * rate / 10000.0));
END $$;
UPDATE vat_registrations v SET valid_until = o.valid_until FROM tax_office_register o WHERE o.vat_number = v.vat_number AND o.valid_until IS DISTINCT FROM v.valid_until;
-- A request that began with the old code ends first.
SELECT pg_sleep(0.5);
BEGIN;
LOCK label_invoices IN SHARE MODE;
INSERT INTO invoice_corrections (invoice_id, booked_on, vat_cents)
SELECT id, supplied_on, missing FROM (
    SELECT id, supplied_on, CASE
        WHEN country <> 'DE' AND EXISTS (SELECT FROM vat_registrations v WHERE v.seller_id = i.seller_id AND supplied_on BETWEEN valid_from AND coalesce(valid_until, supplied_on)) THEN 0
        ELSE round(net_cents * (SELECT rate_bp FROM vat_rates r WHERE r.country = i.country AND valid_from <= supplied_on ORDER BY valid_from DESC LIMIT 1) / 10000.0) END
        - vat_cents - (SELECT coalesce(sum(vat_cents), 0) FROM invoice_corrections WHERE invoice_id = i.id) AS missing
    FROM label_invoices i) e WHERE missing <> 0;
COMMIT;
