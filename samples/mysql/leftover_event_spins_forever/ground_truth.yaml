summary: >
  The event address_upkeep calls a procedure that loops until every address has a grid reference. A new estate's postcode
  has none, so the loop never ends, and the event starts it again within a minute of its being killed.
causes:
  - code: runaway_query
    also: [scheduled_job_misbehaves, routine_logic_error, unbounded_recursion]
    objects: [fill_grid_refs]
    any_of: [address_upkeep]
    related: [addresses, addresses.grid_ref, postcodes, event_scheduler]
