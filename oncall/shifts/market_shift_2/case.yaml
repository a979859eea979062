format: 2
application: market
seed: 1
parts:
- {outage: nightly_swap_loses_indexes}
- {outage: crm_overrides_consent, step: 12}
harmless_changes: [raise_basket_check, pickup_points_to_half, returns_view]
