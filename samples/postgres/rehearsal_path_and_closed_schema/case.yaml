format: 1
engine: postgres
access: [readonly, managed]
category: configuration
difficulty: compound
ticket: >
  Since the weekend no library desk can look up a reader or lend a book. Every page of the application says that its
  tables don't exist, yet the self-service kiosks see them all.
accounts: [kiosk]
fault:
  - sql: |
      ALTER ROLE app IN DATABASE appdb SET search_path = trial, public;
      REVOKE USAGE ON SCHEMA lending, personnel FROM app
  - session: self-service
    as: kiosk
    copies: 2
    sql: SELECT count(*) FROM loans WHERE returned_on IS NULL
symptom: {kind: error, code: 42P01}
keep:
  sessions: [self-service]
  checks:
    - name: the application's other pages find their tables
      sql: SELECT (SELECT count(*) FROM branches), (SELECT count(*) FROM lending.branches)
      rows: [[4, 4]]
    - name: the application can't read the personnel records
      sql: SELECT grade FROM personnel.contracts
      error: "42501"
    - name: the kiosks still find their tables
      as: kiosk
      sql: SELECT count(*) FROM branches
      rows: [[4]]
