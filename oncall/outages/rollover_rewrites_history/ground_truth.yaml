summary: >
  The roll-over script overwrote the tariff of every expired fix, past ones too, instead of ending each on its day and only after notice.
  It had been tried on a few customers before the last dump. Bills, instalment reviews and letters were then made from the rewritten agreements.
causes:
- code: mistaken_data_change
  objects: [agreements]
  any_of: [agreements.tariff_id, autumn_rollover, autumn_rollover.sql]
  also: [inconsistent_data]
  related: [agreements.fixed_until, bills, bill_adjustments, instalment_reviews, renewal_notices, agreement_corrections, issue_bills, saving_letters]
