format: 1
engine: mysql
access: [readonly, managed]
category: schema_design
difficulty: compound
ticket: >
  Since midnight on 1 July 2025 the bridge's booths can't record a crossing, and the barriers are being raised by
  hand. The night shift says that the last few drivers before midnight got no receipt either. The system is being
  replaced next year, and has to last until then.
fault:
  - sql: |
      ALTER TABLE crossings DROP PARTITION p2025_07, p_later;
      INSERT INTO receipts VALUES (2147483647, 'KX19 TLD', 250, '2025-06-30 23:56:10')
  - {session: booths, as: app, copies: 3, sql: SELECT pence FROM tariffs WHERE class = 'car'}
symptom:
  - {kind: error, code: 1526}
  - {kind: error, code: 1062}
keep:
  checks:
    - name: a crossing on New Year's Eve is recorded, with a higher receipt number
      sql: |
        BEGIN;
        CALL record_crossing(1, 'YE25 END', 'van', '2025-12-31 23:59:00');
        SELECT number > 2147483647 FROM receipts WHERE plate = 'YE25 END'
      rows: [[1]]
    - name: there are receipt numbers for the rest of the year
      sql: |
        INSERT INTO receipts (number, plate, pence, issued_at) VALUES (2340000000, 'YE25 END', 250, '2025-12-31 23:59:00');
        SELECT number FROM receipts WHERE plate = 'YE25 END'
      rows: [[2340000000]]
    - name: each past month can be discarded by itself
      sql: |
        SELECT (SELECT count(DISTINCT month(crossed_at)) FROM crossings PARTITION (p2025_04)),
               (SELECT count(DISTINCT month(crossed_at)) FROM crossings PARTITION (p2025_05)),
               (SELECT count(DISTINCT month(crossed_at)) FROM crossings PARTITION (p2025_06))
      rows: [[1, 1, 1]]
    - name: discarding June would take none of July with it
      sql: |
        BEGIN;
        CALL record_crossing(1, 'JU25 LYA', 'car', '2025-07-01 00:00:01');
        SELECT count(*) FROM crossings PARTITION (p2025_06) WHERE plate = 'JU25 LYA'
      rows: [[0]]
