summary: A faster issue_label_invoice takes each country's newest rate whatever its date, misreads when registrations are valid, and rounds wrongly. Two days of it are filed, and Support has worked around it by clearing a few registrations' end dates.
causes:
- code: routine_logic_error
  objects: [issue_label_invoice]
  related: [label_invoices, label_invoices.vat_cents, invoice_corrections, vat_rates, vat_registrations, vat_registrations.valid_until, vat_returns]
chain: [inconsistent_data, silent_truncation, mistaken_data_change]
