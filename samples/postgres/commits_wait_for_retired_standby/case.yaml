format: 1
engine: postgres
access: [readonly]
category: replication
family: missing_synchronous_standby
twin: commits_wait_for_renamed_standby
ticket: >
  Since 09:00 our car parks' pay machines show the tariff and then freeze on "please wait". Two drivers have been
  charged and are still standing there waiting for their tickets. Nothing was released.
fault:
  # The checkpointer is what tells the other processes that commits must wait.
  - shell: |
      set -e
      echo "synchronous_standby_names = 'FIRST 1 (site_b)'" >> "$DB_ROOT/etc/postgresql.conf"
      pg_ctl reload
      psql -c CHECKPOINT -c CHECKPOINT
  - {session: wardens, as: app, sql: SELECT plate FROM permits WHERE car_park_id = 2}
  - {session: kiosk-4, as: app, then: block, sql: "INSERT INTO payments VALUES (701, 4, 'KX1204', 220, '2025-08-13 09:00')"}
  - {session: kiosk-9, as: app, then: block, sql: "INSERT INTO payments VALUES (702, 9, 'KX1877', 440, '2025-08-13 09:01')"}
symptom:
  - {kind: blocked}
  - kind: check
    name: commits left waiting
    sql: SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'
    max: 0
settle: 2
keep:
  sessions: [wardens, kiosk-4, kiosk-9]
