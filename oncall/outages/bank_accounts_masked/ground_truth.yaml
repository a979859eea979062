summary: Staging's masking script was run on production, and overwrote every IBAN. Those that were changed after both the dump and the last test deposits can't be recovered, and a few of these have been given their old number back by hand.
causes:
- code: mistaken_data_change
  also: [inconsistent_data]
  objects: [payout_accounts.iban]
  any_of: [payout_accounts]
  related: [payout_holds, account_changes]
