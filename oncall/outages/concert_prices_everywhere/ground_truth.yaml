summary: >
  A floor that was approved for Dublin was entered under a hotel code that no longer exists, so its hotel is NULL and each night's job raises every
  hotel's rates to it. Revenue has set rates before, between and since, and guests have booked at the wrong ones.
  Vienna's working floor also runs two days past its approval, and Sales has priced group offers from both.
causes:
  - code: mistaken_data_change
    objects: [rate_floors]
    any_of: [rate_floors.property_id, apply_rate_floors, rate_calendar, rate_calendar.cents]
    also: [inconsistent_data, scheduled_job_misbehaves]
    related: [rate_approvals, reservations, price_adjustments, properties, properties.code, rate_floors.last_date, group_offers, group_credits, public_prices, make_group_offer]
