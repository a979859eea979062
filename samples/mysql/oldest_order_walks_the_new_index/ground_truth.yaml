summary: >
  For ORDER BY placed_at LIMIT 1 the optimizer leaves orders_progress and walks the new orders_latest from its
  start, expecting an early match. The orders that wait are all at the far end.
causes:
  - code: limit_misleads_optimizer
    also: [wrong_index_definition, missing_index]
    objects: [orders]
    any_of: [orders_latest, prefer_ordering_index]
    related: [orders_progress, orders.placed_at, orders.state, optimizer_switch]
