format: 2
application: hotels
seed: 1
parts:
- {outage: gift_cards_share_a_purse}
- {outage: trial_audit_sticks}
- {outage: attendants_tablets_hang}
- {outage: no_more_room_keys, step: 15}
harmless_changes: [longer_review_remarks, french_confirmation, meeting_load_view, april_exchange_rates, analyze_guests]
