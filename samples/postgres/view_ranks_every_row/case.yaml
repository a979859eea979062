format: 1
engine: postgres
access: [readonly, managed]
category: query_plan
difficulty: single
rewrite: true
ticket: >
  The "My parcels" page has been slow since Tuesday's release, even for customers with only a parcel or two. They
  refresh it all day when they are expecting something.
fault:
  - sql: |
      CREATE OR REPLACE VIEW parcel_status AS
      SELECT p.id AS parcel_id, p.customer_id, p.tracking_code, p.weight_grams,
             coalesce(s.event, 'booked') AS status, d.town, s.scanned_at, coalesce(s.scan_count, 0) AS scan_count
      FROM parcels p
      LEFT JOIN (
          SELECT parcel_id, depot_id, event, scanned_at,
                 row_number() OVER (PARTITION BY parcel_id ORDER BY scanned_at DESC, id DESC) AS recency,
                 count(*) OVER (PARTITION BY parcel_id) AS scan_count
          FROM scans
      ) s ON s.parcel_id = p.id AND s.recency = 1
      LEFT JOIN depots d ON d.id = s.depot_id;
      INSERT INTO schema_migrations VALUES ('0064_scan_counts', '2025-07-15 10:00+00')
  - session: tracking-site
    as: app
    copies: 2
    sql: SELECT email FROM customers WHERE id = 2210
  - session: scanner-gateway
    as: app
    sql: SELECT id FROM parcels WHERE tracking_code = 'PX00104417'
symptom: {kind: slow, measure: work}
keep:
  sessions: [tracking-site, scanner-gateway]
  checks:
    - name: the call centre still has its counts
      sql: SELECT parcel_id, status, scan_count FROM parcel_status WHERE parcel_id IN (500, 12010) ORDER BY parcel_id
      rows: [[500, delivered, 6], [12010, booked, 0]]
