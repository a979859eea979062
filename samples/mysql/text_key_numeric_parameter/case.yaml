format: 1
engine: mysql
versions: "<9"
access: [readonly, managed]
category: query_logic
difficulty: single
rewrite: true
ticket: >
  Since release 4.12 the call centre's meter screen takes noticeably longer to open, and the database is much busier
  whenever the phones are. It shows the right meter and the right readings.
accounts: [billing]
fault:
  - sql: |
      DROP PROCEDURE meter_summary;
      CREATE PROCEDURE meter_summary(p_serial bigint) READS SQL DATA
        SELECT m.serial_no, m.fuel, c.postcode, t.name AS tariff,
               (SELECT max(r.units) FROM readings r WHERE r.meter_id = m.id) AS latest_units
        FROM meters m
        JOIN customers c ON c.id = m.customer_id
        JOIN tariffs t ON t.id = c.tariff_id
        WHERE m.serial_no = p_serial;
      CREATE INDEX engineer_visits_day ON engineer_visits (booked_for)
  - session: call-centre
    as: app
    sql: SELECT id, name FROM tariffs
    copies: 2
  - session: bill-run
    as: billing
    sql: SELECT count(*) FROM readings WHERE source = 'estimate'
symptom: {kind: slow}
