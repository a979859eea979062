summary: >
  The partial index callouts_outstanding covers only open callouts, while the list also asks for reopened ones. And the
  tablespace pg_default has a random_page_cost of 400, which outranks the server's and makes a scan look cheaper than an index.
causes:
  - code: wrong_index_definition
    also: [missing_index]
    objects: [callouts_outstanding]
    related: [callouts, phase, raised_at]
  - code: wrong_planner_cost
    objects: [random_page_cost]
    any_of: [pg_default]
    related: [callouts, callouts_lift_id_idx]
