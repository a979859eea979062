summary: >
  The release wrote sales_lines with STRAIGHT_JOIN, so every query starts from all of lineitem and only then looks at
  the order's customer.
causes:
  - code: harmful_hint
    also: [bad_join_order]
    objects: [sales_lines]
    any_of: [straight_join]
    related: [lineitem, orders]
