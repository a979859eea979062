format: 2
application: energy
seed: 1
parts:
- {outage: protected_homes_lose_cover}
- {outage: rollover_rewrites_history}
harmless_changes: [easter_holidays, comment_forecasts, analyze_premises]
