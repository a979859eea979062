summary: A new check on receipts leaves out direct debits, so every run of the collector fails. The dues that the first errors named were deleted. Part of its backlog has since been charged by hand, or belongs to members who left, and a few of tonight's dues are paid already.
causes:
- code: wrong_constraint
  objects: [dues_receipts_channel]
  any_of: [dues_receipts, dues_receipts.channel]
  related: [dues, collect_dues, mandates, memberships, raise_dues]
chain: [skipped_processing, inconsistent_data, mistaken_data_change]
