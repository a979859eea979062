summary: >
  contributions.bank_ref has n_distinct set by hand to almost nothing, and every ANALYZE copies that into the statistics. The
  planner expects a large part of the table for each reference, and passes over a sound index.
causes:
  - code: overridden_statistics
    objects: [contributions.bank_ref]
    any_of: [n_distinct]
    related: [contributions_bank_ref_idx]
chain: [correlated_subquery]
