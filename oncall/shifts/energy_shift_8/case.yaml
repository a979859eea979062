format: 2
application: energy
seed: 1
parts:
- {outage: long_sunday_shifts_reads}
- {outage: work_orders_outgrow_integer}
- {outage: holds_lapse_before_erasure}
- {outage: protected_homes_lose_cover}
- {outage: rollover_rewrites_history}
- {outage: day_and_night_change_places, step: 2}
- {outage: restore_forgets_choices, step: 15}
- {outage: debits_behind_the_feed, step: 16}
harmless_changes: [trade_broker, welcome_letter, solar_view, index_complaints, analyze_premises, referral_statistics,
  restock_vans, comment_forecasts, easter_holidays]
