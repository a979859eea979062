CREATE OR REPLACE FUNCTION issue_label_invoice(request text, seller int, net int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE day date := (SELECT today FROM tax_calendar); land char(2) := (SELECT country FROM sellers WHERE id = seller); rate int := 0;
BEGIN
    IF land = 'DE' OR NOT EXISTS (SELECT FROM vat_registrations WHERE seller_id = seller AND day BETWEEN valid_from AND coalesce(valid_until, day)) THEN
        SELECT rate_bp INTO rate FROM vat_rates WHERE country = land AND valid_from <= day ORDER BY valid_from DESC LIMIT 1;
    END IF;
    INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents) VALUES (request, seller, land, day, net, round(net * rate / 10000.0));
END $$;
