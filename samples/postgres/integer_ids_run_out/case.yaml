format: 1
engine: postgres
access: [readonly, managed]
category: schema_design
family: integer_overflow
difficulty: single
smoke: true
ticket: >
  We have sent no webhooks since 03:12: publishing any event fails. Nothing was released, and the database is tiny,
  because old deliveries are purged, although we add millions a day.
fault:
  # The last deliveries that fitted.
  - sql: |
      INSERT INTO deliveries (id, endpoint_id, event_type, payload, created_at)
      SELECT 2147483000 + n, 1 + n % 120, 'order.paid', jsonb_build_object('order', 90000 + n),
             timestamptz '2025-05-06 03:11:53+00' + n * interval '10 ms'
      FROM generate_series(1, 647) AS n;
      SELECT setval('deliveries_id_seq', 2147483647)
  - session: dispatcher
    as: app
    copies: 2
    sql: SELECT id, url, payload FROM due_deliveries ORDER BY id LIMIT 20
  - session: customer-portal
    as: app
    sql: SELECT url, active FROM endpoints WHERE tenant_id = 17 ORDER BY id
symptom: {kind: error, code: 2200H}
keep:
  sessions: [dispatcher, customer-portal]
  checks:
    - name: new deliveries get higher numbers than all before them
      sql: |
        BEGIN;
        SELECT publish_event(9, 'order.paid', '{"order": -1}');
        SELECT min(id) > 2147483647 FROM deliveries WHERE payload = '{"order": -1}'
      rows: [[true]]
    - name: attempts can be recorded for years to come
      as: admin
      sql: |
        BEGIN;
        INSERT INTO deliveries (id, endpoint_id, event_type, payload, created_at) OVERRIDING SYSTEM VALUE
        VALUES (20000000000, 1, 'order.paid', '{}', '2035-01-01');
        INSERT INTO delivery_attempts VALUES (20000000000, 1, 503, 40);
        SELECT attempts FROM due_deliveries WHERE id = 20000000000
      rows: [[1]]
