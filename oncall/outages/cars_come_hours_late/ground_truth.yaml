summary: >
  The server's time zone was persisted as +09:00. Since the concierge service reconnected, FROM_UNIXTIME has stored pickups nine hours late,
  and the car firms have been sent some of them.
causes:
  - code: wrong_time_zone_or_locale
    objects: [time_zone]
    related: [transfers, transfers.pickup_utc, concierge, book_transfer, dispatch_cars, agreed_pickups]
chain: [inconsistent_data]
