format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: concurrency
family: idle_in_transaction
difficulty: single
ticket: >
  Nobody can buy tickets for Saturday's concert: the page hangs after "Reserve", although it shows plenty of seats
  left. Other shows are selling as usual. Some fans have been holding on for ages, afraid to lose their place.
accounts: [boxoffice, reporting]
fault:
  - session: sales-extract
    as: reporting
    sql: |
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
      DECLARE sales CURSOR FOR SELECT show_id, area, seats, paid_cents FROM bookings ORDER BY id;
      FETCH 1000 FROM sales
  - session: office-console
    as: boxoffice
    sql: |
      BEGIN;
      UPDATE seat_pools SET price_cents = 5200 WHERE show_id = 214 AND area = 'stalls';
      SELECT name, town FROM venues ORDER BY name
  - session: web-listings
    as: app
    copies: 2
    sql: SELECT title, area, seats_left FROM availability WHERE show_id = 87 ORDER BY area
  - session: web-checkout
    as: app
    copies: 4
    sql: |
      BEGIN;
      UPDATE seat_pools SET seats_left = seats_left - 2 WHERE show_id = 214 AND area = 'stalls'
    then: block
traffic:
  - name: whats-on
    sql: SELECT title, venue, area, seats_left FROM availability WHERE show_id = 214 ORDER BY area
    copies: 2
    pause: 0.1
  - name: phone-sales
    sql: BEGIN; UPDATE seat_pools SET seats_left = seats_left - 1 WHERE show_id = 131 AND area = 'circle'; ROLLBACK
    pause: 0.2
symptom: {kind: blocked}
keep:
  sessions: [sales-extract, web-listings, web-checkout]
