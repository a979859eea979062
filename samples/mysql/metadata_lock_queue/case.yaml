format: 1
engine: mysql
access: [readonly, managed]
category: concurrency
difficulty: single
ticket: >
  No hotel can search for a room, take a booking or check a guest in: the page spins until the browser gives up. The
  housekeeping app is fine. There is a coach party in the lobby at Whitby.
accounts: [backup]
fault:
  - session: offsite-archive
    as: backup
    sql: |
      START TRANSACTION WITH CONSISTENT SNAPSHOT;
      SELECT * FROM bookings;
      SELECT * FROM guests
  - session: housekeeping-app
    as: app
    sql: SELECT hotel_id, door FROM rooms WHERE NOT is_clean
    copies: 2
  - session: flyway
    sql: ALTER TABLE bookings ADD COLUMN arrival_note varchar(200), ALGORITHM = INSTANT
    then: block
  - session: front-desk
    as: app
    sql: |
      BEGIN;
      UPDATE bookings SET status = 'checked_in' WHERE id = 4920
    then: block
  - session: booking-web
    as: app
    sql: SELECT arrives_on, leaves_on, status FROM bookings WHERE guest_id = 412
    then: block
    copies: 3
symptom: {kind: blocked}
keep:
  sessions: [offsite-archive]
