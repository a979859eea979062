format: 2
application: market
seed: 1
parts:
- {outage: scan_ids_ran_out}
- {outage: bank_accounts_masked}
- {outage: price_list_hit_every_shop}
- {outage: webhooks_counted_again}
- {outage: nightly_swap_loses_indexes}
- {outage: label_vat_drifts, step: 3}
- {outage: crm_overrides_consent, step: 4}
- {outage: bulk_load_left_triggers_off, step: 20}
harmless_changes: [later_pickup, analyze_addresses, returns_view, index_wishlists, describe_ad_slots, ticket_language,
  raise_basket_check, pickup_points_to_half, new_promo_code]
