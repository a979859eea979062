summary: The unique index on a payment's reference gave way to one that includes the time, so each redelivered webhook is booked anew, with its sale, points or refund. A clean-up by hand has since deleted a few orders' first charges.
causes:
- code: missing_constraint
  also: [duplicate_processing, wrong_index_definition]
  objects: [payments.provider_ref]
  any_of: [payments, payments_provider_ref, payments_ref_received, record_payment]
  related: [payments_provider_ref, payments_ref_received, record_payment, refunds, write_offs, seller_ledger, seller_balances, customers, customers.points, vouchers]
chain: [inconsistent_data, mistaken_data_change]
