format: 1
engine: postgres
access: [readonly, managed]
category: storage_io
ticket: >
  Our vending machine database writes many times as much to disk as it used to, and the backup bill has followed. It
  began about when the support portal went live. The machines only report a temperature and a coin count, as they
  always have.
settings: {wal_level: logical}
fault:
  - sql: ALTER TABLE machines REPLICA IDENTITY FULL
  - {session: route-planner, as: app, sql: SELECT id FROM machines WHERE coins > 400}
symptom:
  kind: check
  name: bytes of log for each report
  as: app
  # The first round pays for the images of the pages that it touches.
  sql: |
    BEGIN;
    UPDATE machines SET celsius = celsius + 1, coins = coins + 1 WHERE id <= 100;
    DO $$
    DECLARE plan json;
    BEGIN
        EXECUTE 'EXPLAIN (ANALYZE, WAL, FORMAT JSON) UPDATE machines SET celsius = celsius - 1, coins = coins + 1 WHERE id <= 100' INTO plan;
        PERFORM set_config('probe.bytes', plan -> 0 -> 'Plan' ->> 'WAL Bytes', true);
    END $$;
    SELECT current_setting('probe.bytes')::bigint / 100
  max: 2000
keep:
  sessions: [route-planner]
  checks:
    - name: the portal still gets every change to a machine
      as: admin
      sql: |
        SELECT EXISTS (SELECT FROM pg_publication_tables JOIN pg_publication USING (pubname)
                       WHERE pubname = 'portal_feed' AND tablename = 'machines' AND pubinsert AND pubupdate AND pubdelete
                         AND rowfilter IS NULL AND attnames @> '{id,serial_number,site_id,celsius,coins,planogram}')
      rows: [[true]]
    - name: a refill can be corrected
      sql: UPDATE refills SET items = 1 WHERE machine_id = 2 AND refilled_on = '2025-07-01' RETURNING items
      rows: [[1]]
