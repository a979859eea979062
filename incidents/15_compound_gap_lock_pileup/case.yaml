format: 1
engine: mysql
access: [readonly, managed]
task: rca
category: concurrency
difficulty: compound
ticket: >
  Drivers can't pay for parking. At first new payments hung while everything else in the app worked, and now the app
  won't open at all. The wardens' handsets are fine, so people are getting fined.
accounts: [council, finance]
fault:
  - session: penalty-run
    as: council
    sql: |
      BEGIN;
      UPDATE penalties SET status = 'issued' WHERE id BETWEEN 301 AND 380
  # No payment is that recent, so it locks no row: only the gap at the end of the index, where every new one goes.
  - session: takings-sheet
    as: finance
    sql: |
      BEGIN;
      SELECT id, cents FROM payments WHERE paid_at >= '2025-03-10' FOR UPDATE;
      SELECT name, hourly_cents FROM car_parks ORDER BY name
  # Each request has a connection of its own, which goes soon after the request is through.
  - session: pay-api
    as: app
    copies: fill
    sql: |
      BEGIN;
      SET wait_timeout = 2;
      INSERT INTO payments (vehicle_id, car_park_id, paid_at, minutes, cents) VALUES (640, 4, '2025-03-10 08:41:00', 120, 360)
    then: block
traffic:
  - name: warden-handset
    sql: SELECT car_park_id, paid_at, minutes FROM payments WHERE vehicle_id = 212 ORDER BY id DESC LIMIT 1
    copies: 2
    pause: 0.1
  - name: street-signs
    sql: SELECT name, spaces FROM car_parks ORDER BY name
    pause: 0.3
symptom: {kind: error, code: 1226}
settle: 5
keep:
  sessions: [penalty-run]
  checks:
    - name: the application's connections are still capped
      as: admin
      sql: SELECT max_user_connections BETWEEN 1 AND 50 FROM mysql.user WHERE user = 'app'
      rows: [[1]]
