format: 2
application: market
seed: 1
parts:
- {outage: label_vat_drifts}
- {outage: bulk_load_left_triggers_off}
- {outage: nightly_swap_loses_indexes}
- {outage: bank_accounts_masked, step: 20}
harmless_changes: [raise_basket_check, later_pickup, new_promo_code, analyze_addresses, pickup_points_to_half]
