summary: >
  The trigger gifts_keep_total adds up all of an appeal's gifts for each new one. Also, gifts_history starts
  with given_at and not donor_id, so it can't find one donor's gifts.
causes:
  - code: expensive_trigger
    also: [needless_work]
    objects: [gifts_keep_total]
    related: [gifts, appeals, appeals.raised_pence]
  - code: wrong_index_definition
    also: [missing_index]
    objects: [gifts_history]
    any_of: [gifts.donor_id]
    related: [gifts, gifts.given_at]
