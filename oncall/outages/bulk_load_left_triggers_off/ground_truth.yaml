summary: A campaign's script stopped at an error after it had switched off the triggers that keep balances and stock, and both have drifted since.
causes:
- code: disabled_trigger
  also: [unfinished_migration]
  objects: [ledger_balance, movement_stock]
  any_of: [seller_ledger, stock_movements]
  related: [seller_balances, stock, apply_ledger_entry, apply_movement, campaign_products]
chain: [inconsistent_data, stale_materialized_view]
