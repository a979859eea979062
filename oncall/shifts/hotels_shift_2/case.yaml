format: 2
application: hotels
seed: 1
parts:
- {outage: trial_audit_sticks}
- {outage: cars_come_hours_late, step: 11}
harmless_changes: [extend_bicycle_promo, april_exchange_rates, new_spa_treatment]
