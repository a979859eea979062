format: 1
engine: mysql
access: [readonly, managed]
category: schema_design
family: missing_index
difficulty: single
smoke: true
ticket: >
  The "where is my parcel" page and the depots' delivery lists have been sluggish since Thursday, and get worse at
  busy times. They show the right things, and we are shipping no more than usual. There was no release that week.
accounts: [claims]
fault:
  - sql: |
      ALTER TABLE scans ALTER INDEX scans_barcode_time INVISIBLE;
      ALTER TABLE parcels ALTER INDEX parcels_weight INVISIBLE
  - session: tracking-web
    as: app
    sql: SELECT id, name FROM depots
    copies: 2
  - session: claims-desk
    as: claims
    sql: SELECT status, count(*) FROM claims GROUP BY status
symptom: {kind: slow}
