format: 2
application: energy
seed: 1
parts:
- {outage: restore_forgets_choices}
- {outage: holds_lapse_before_erasure}
- {outage: protected_homes_lose_cover}
- {outage: day_and_night_change_places, step: 11}
harmless_changes: [analyze_premises, comment_forecasts, welcome_letter, referral_statistics, trade_broker]
