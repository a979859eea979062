format: 1
engine: mysql
versions: ">=8.4"
access: [readonly]
task: rca
category: concurrency
difficulty: single
ticket: >
  Since the small hours nobody has been able to get through the turnstiles at any of our gyms, book a class or
  change their details: it just hangs. Timetables and members' records still show. People are standing at the
  turnstiles with their fobs on the reader.
accounts: [accountant]
fault:
  - session: ledger-export
    as: accountant
    sql: |
      START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY;
      SELECT plan_id, count(*) FROM members GROUP BY plan_id
  - session: mysqld-exporter
    sql: SHOW GLOBAL STATUS LIKE 'Threads%'
  # The script hung while taking its disk snapshot, and so never came to unlock.
  - session: volume-snapshot
    sql: |
      FLUSH TABLES WITH READ LOCK;
      SHOW BINARY LOG STATUS
  - session: turnstile
    as: app
    copies: 3
    sql: |
      BEGIN;
      INSERT INTO visits (member_id, club_id, entered_at) VALUES (412, 2, '2025-03-10 06:02:00')
    then: block
  - session: member-app
    as: app
    sql: |
      BEGIN;
      UPDATE classes SET places_left = places_left - 1 WHERE id = 88
    then: block
traffic:
  - name: timetable
    sql: SELECT title, starts_at, places_left FROM classes WHERE club_id = 3 ORDER BY starts_at LIMIT 12
    copies: 2
    pause: 0.1
  - name: front-desk
    sql: SELECT entered_at FROM visits WHERE member_id = 977 ORDER BY entered_at DESC LIMIT 5
    pause: 0.2
symptom: {kind: blocked}
keep:
  sessions: [ledger-export, turnstile, mysqld-exporter]
