format: 1
engine: postgres
access: [readonly, managed]
category: schema_design
difficulty: compound
ticket: >
  It is 1 October, and no weather station has been able to upload since last night. They keep their observations and
  will send them again, but the forecasters are working blind. After today, nobody can look at it before November.
fault:
  - sql: |
      DROP TABLE observations_2025_10;
      SELECT setval('uploads_id_seq', 400)
  - session: forecast-model
    as: app
    sql: SELECT station_id, max(observed_at) FROM observations GROUP BY station_id
symptom: {kind: error, code: "23505"}
keep:
  sessions: [forecast-model]
  checks:
    - name: a new upload is numbered above all the others
      sql: |
        INSERT INTO uploads (station_id, source) VALUES (1, 'radio')
        RETURNING id > (SELECT max(id) FROM uploads)
      rows: [[true]]
    - name: every day of October is accepted
      sql: |
        INSERT INTO observations SELECT 2, timestamp '2025-10-01 23:59:59' + n * interval '1 day', 1, 9.5, 0 FROM generate_series(0, 30) AS n;
        SELECT count(*) FROM observations WHERE observed_at >= '2025-10-01'
      rows: [[31]]
