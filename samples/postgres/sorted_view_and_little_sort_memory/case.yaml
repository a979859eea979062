format: 1
engine: postgres
access: [readonly, managed]
category: memory
difficulty: compound
ticket: >
  The campsites' front office has been sluggish since the spring update. Both the latest bookings and next year's
  price spread are slow, and the host shows bursts of disk writes although those screens save nothing.
settings:
  work_mem: 24MB
  max_parallel_workers_per_gather: 0
fault:
  - sql: |
      ALTER ROLE app IN DATABASE appdb SET work_mem = '96kB';
      ALTER ROLE app SET work_mem = '16MB';
      CREATE OR REPLACE VIEW booking_list AS
      SELECT id, pitch_id, guest, arrives_on, nights, arrives_on + nights AS leaves_on, wishes
      FROM pitch_bookings WHERE NOT cancelled
      ORDER BY guest, arrives_on
  - session: web-shop
    as: app
    copies: 2
    sql: SELECT name FROM campsites WHERE id = 3
symptom:
  - {kind: slow, measure: temp}
  - {kind: slow, measure: work}
keep:
  sessions: [web-shop]
  checks:
    - name: forty offices at once fit in the machine's memory
      sql: SELECT 40 * pg_size_bytes(current_setting('work_mem')) <= pg_size_bytes('8GB')
      rows: [[true]]
    - name: cancelled bookings stay off the list
      sql: SELECT count(*) FROM booking_list WHERE id IN (40, 41)
      rows: [[1]]
