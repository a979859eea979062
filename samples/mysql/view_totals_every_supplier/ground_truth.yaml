summary: >
  With derived_condition_pushdown off in optimizer_switch, the filter on the supplier stays outside the view
  supplier_years, which totals every supplier each time that it is read.
causes:
  - code: planner_feature_disabled
    also: [optimization_fence]
    objects: [optimizer_switch]
    any_of: [derived_condition_pushdown]
    related: [supplier_years, lineitem]
chain: [needless_work]
