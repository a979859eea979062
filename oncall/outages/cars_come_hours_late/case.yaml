format: 2
application: hotels
category: configuration
difficulty: single
levers: [joined_evidence]
smoke: true
access: [readonly, managed]
ticket: >
  From Guest services: the car firms' confirmations for newly booked airport pickups are hours after the flights land. Older bookings are right.
  We have agreed new times with a few guests who noticed. The concierge service was redeployed yesterday, but its code hasn't changed.
fault:
  - traffic: 100
  - sql: SET PERSIST time_zone = '+09:00'
  - traffic: 100
  - shell: |
      mysql -N -e "SELECT CONCAT('KILL ', processlist_id, ';') FROM performance_schema.session_connect_attrs WHERE attr_name = 'program_name' AND attr_value = 'concierge'" | mysql
  - traffic: 350
  - job: dispatch_cars
  - sql: |
      INSERT INTO agreed_pickups
      SELECT id, TIMESTAMP('1970-01-01') + INTERVAL CAST(request->>'$.lands_at' AS SIGNED) + 1800 SECOND, 'Guest rang about the time'
      FROM (SELECT * FROM transfers ORDER BY id DESC LIMIT 12) recent WHERE id % 4 = 0;
      UPDATE transfers t JOIN agreed_pickups a ON a.transfer_id = t.id SET t.pickup_utc = a.pickup_utc + INTERVAL t.delay_minutes MINUTE, t.needs_dispatch = TRUE
      WHERE a.note = 'Guest rang about the time'
  - traffic: 150
