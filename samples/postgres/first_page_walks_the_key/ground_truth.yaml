summary: >
  The index on inspections lost id as its second column. For ORDER BY id with a LIMIT the planner now walks the primary
  key, expecting an early match, but the newest run's rows are all at the far end.
causes:
  - code: limit_misleads_optimizer
    also: [wrong_index_definition, missing_index]
    objects: [inspections]
    any_of: [inspections_run_idx]
    related: [run_id, id, inspections_pkey]
