format: 1
engine: postgres
access: [readonly, managed]
category: configuration
difficulty: compound
ticket: >
  Since this morning the laundry's counter can look orders up but can't take one in, and the van drivers' app can't
  save anything either. The hotels' sheets are piling up at the door.
accounts: [driver, auditor]
fault:
  - sql: ALTER DATABASE appdb SET default_transaction_read_only = on
  - session: audit-extract
    as: auditor
    sql: |
      BEGIN;
      SELECT hotel_id, sum(kilos) FROM bundles GROUP BY hotel_id;
      SAVEPOINT next_sheet
  - session: psql
    sql: |
      BEGIN READ WRITE;
      LOCK TABLE bundles IN SHARE MODE;
      SELECT count(*), sum(kilos) FROM bundles
symptom: {kind: error, code: "25006"}
keep:
  sessions: [audit-extract]
  checks:
    - name: the drivers can save a stop
      as: driver
      sql: UPDATE van_stops SET done = true WHERE hotel_id = 3 AND weekday = 1 RETURNING done
      rows: [[true]]
    - name: the auditor's sessions are read-only
      as: auditor
      sql: UPDATE tariffs SET pence_per_kilo = 1
      error: "25006"
