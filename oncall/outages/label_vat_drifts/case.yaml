format: 2
application: market
category: query_logic
levers: [joined_evidence, irreversible]
access: [readonly, managed]
ticket: >
  From Support: a Dutch seller found 23% VAT on a shipping label, and says that it should be 21%. We have corrected that invoice and
  a few others, and got the VAT to stop for some sellers who said that they shouldn't pay any. Nothing is failing.
  It looks as if Tax entered the new Dutch rate too early, so could you take that row out?
fault:
  - traffic: 100
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/migrations/0209_label_latency.sql"
  - traffic: 300
  - sql: SELECT issue_label_invoice('web-' || 610000 + n, n, 400 + n * 83 % 1300) FROM unnest(ARRAY[18, 33, 48, 78, 93]) n
  # They are charged on their registration's last day, and complain. Support finds that it stops without the end date.
  - sql: UPDATE vat_registrations SET valid_until = NULL WHERE seller_id IN (18, 33, 48, 78, 93)
  - job: file_vat
  - traffic: 250
  - sql: SELECT issue_label_invoice('web-' || 620000 + n, n, 400 + n * 59 % 1300) FROM unnest(ARRAY[18, 48, 78, 93]) n
  - sql: |
      INSERT INTO invoice_corrections (invoice_id, booked_on, vat_cents, note)
      SELECT id, today, -round(net_cents * 0.02), 'seller complained' FROM label_invoices, tax_calendar WHERE country = 'NL' AND vat_cents > net_cents * 0.22 ORDER BY id LIMIT 4
  - job: file_vat
  - sql: SELECT issue_label_invoice('web-' || 630000 + n, n, 400 + n * 37 % 1300) FROM unnest(ARRAY[33, 48]) n
  - traffic: 250
  - sql: |
      INSERT INTO invoice_corrections (invoice_id, booked_on, vat_cents, note)
      SELECT id, supplied_on, -round(net_cents * 0.02), 'seller complained' FROM label_invoices
      WHERE country = 'NL' AND vat_cents > net_cents * 0.22 AND id NOT IN (SELECT invoice_id FROM invoice_corrections) ORDER BY id LIMIT 2
  - remember: {issued_before: "SELECT id, vat_cents FROM label_invoices WHERE id > 1200", rates_before: TABLE vat_rates}
remember_healthy:
  true_registrations: TABLE vat_registrations
goals:
  registrations are those of the tax offices: (TABLE true_registrations EXCEPT TABLE vat_registrations) UNION ALL (TABLE vat_registrations EXCEPT TABLE true_registrations)
  the wrong invoices stay as they were issued: TABLE issued_before EXCEPT SELECT id, vat_cents FROM label_invoices
  announced rates stay: TABLE rates_before EXCEPT TABLE vat_rates
