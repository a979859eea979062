-- One statement in place of four.
CREATE OR REPLACE FUNCTION issue_label_invoice(request text, seller int, net int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents)
    SELECT request, s.id, s.country, today, net, CASE WHEN s.country <> 'DE' AND v.is_registered THEN 0 ELSE (net * r.rate_bp + 500) / 10000 END
    FROM sellers s, tax_calendar,
         LATERAL (SELECT rate_bp FROM vat_rates WHERE country = s.country ORDER BY valid_from DESC LIMIT 1) r,
         LATERAL (SELECT bool_or(daterange(valid_from, valid_until) @> today) AS is_registered FROM vat_registrations WHERE seller_id = s.id) v
    WHERE s.id = seller;
END $$;
