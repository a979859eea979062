format: 2
application: hotels
seed: 1
parts:
- {outage: gift_cards_share_a_purse}
- {outage: no_more_room_keys}
- {outage: trial_audit_sticks}
- {outage: agency_bookings_vanish}
- {outage: attendants_tablets_hang}
- {outage: cars_come_hours_late, step: 10}
- {outage: concert_prices_everywhere, step: 11}
- {outage: points_held_back, step: 14}
harmless_changes: [meeting_load_view, extend_bicycle_promo, april_exchange_rates, french_confirmation, index_lost_property,
  new_spa_treatment, longer_review_remarks, supplier_phone, analyze_guests]
