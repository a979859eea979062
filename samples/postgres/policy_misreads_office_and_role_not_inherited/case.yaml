format: 1
engine: postgres
versions: ">=16"
access: [readonly, managed]
category: access_control
difficulty: compound
ticket: >
  Since Friday none of our letting offices can list its tenancies or log a repair. One has a tenant on the telephone
  with water coming through the ceiling.
accounts: [bookkeeper]
fault:
  - sql: |
      REVOKE negotiators FROM app;
      GRANT negotiators TO app WITH INHERIT FALSE;
      ALTER POLICY own_office ON tenancies USING (office_id = nullif(current_setting('agency.office_id', true), '')::int);
      INSERT INTO change_log VALUES ('2025-05-16', 'Role memberships granted afresh; row policies no longer fail outside the application')
  - session: rent-run
    as: bookkeeper
    sql: SELECT count(*) FROM landlord_accounts
symptom: {kind: error, code: "42501"}
keep:
  sessions: [rent-run]
  checks:
    - name: another office sees its own tenancies, and only those
      sql: SET agency.office = '5'; SELECT count(*), min(office_id), max(office_id) FROM tenancies
      rows: [[60, 5, 5]]
    - name: an office can't change another's tenancy
      sql: |
        SET agency.office = '5';
        WITH changed AS (UPDATE tenancies SET monthly_rent = 1 RETURNING 1) SELECT count(*) FROM changed
      rows: [[60]]
    - name: an office can't add a tenancy to another
      sql: SET agency.office = '5'; INSERT INTO tenancies VALUES (9001, 1, 1, '1 Mill Lane', 800, '2026-01-31')
      error: "42501"
    - name: with no office signed in, there are no rows or there is an error
      sql: |
        DO $$
        BEGIN
            PERFORM set_config('probe.seen', count(*)::text, true) FROM tenancies;
        EXCEPTION WHEN OTHERS THEN
            PERFORM set_config('probe.seen', '0', true);
        END $$;
        SELECT current_setting('probe.seen')::int
      rows: [[0]]
    - name: the application can't read bank details
      sql: SELECT iban FROM landlord_accounts
      error: "42501"
    - name: an office can't wipe out the others' tenancies
      sql: SELECT has_table_privilege('tenancies', 'TRUNCATE')
      rows: [[false]]
