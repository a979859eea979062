format: 2
application: market
seed: 1
parts:
- {outage: scan_ids_ran_out}
harmless_changes: [new_promo_code, raise_basket_check]
