format: 1
engine: postgres
access: [readonly, managed]
category: os_limits
difficulty: hard
ticket: >
  Since this morning the gateways can't upload their fridge temperatures: every batch is refused, and they are
  buffering. Dashboards still load. The hosting company says that the disk is nearly empty.
accounts: [alarms]
fault:
  - limits: {file_size: 3MiB}
  - session: alarm-service
    as: alarms
    sql: SELECT id, low_c, high_c FROM fridges WHERE in_service
  - session: dashboard
    as: app
    copies: 2
    sql: SELECT * FROM excursions WHERE site_id = 4 ORDER BY taken_at DESC LIMIT 20
symptom: {kind: error, message: File too large}
keep:
  sessions: [alarm-service]
  checks:
    - name: a day's uploads fit, and can be written to disk
      as: admin
      sql: |
        INSERT INTO readings
        SELECT f.id, timestamptz '2025-06-10 00:00+00' + n * interval '15 min', 5, 80, 'gw-test'
        FROM fridges f, generate_series(0, 95) AS n;
        CHECKPOINT;
        SELECT count(*) FROM readings WHERE gateway = 'gw-test'
      rows: [[5760]]
