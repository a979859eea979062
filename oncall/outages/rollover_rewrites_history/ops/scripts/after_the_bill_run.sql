INSERT INTO saving_letters (bill_id, customer_id, queued_on)
SELECT b.id, b.customer_id, today() FROM bills b JOIN agreements a ON a.customer_id = b.customer_id AND daterange(a.valid_from, a.valid_to) @> b.issued_on
WHERE b.issued_on = today() AND a.tariff_id = 1 ORDER BY b.id;
