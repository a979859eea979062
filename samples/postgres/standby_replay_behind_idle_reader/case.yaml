format: 1
engine: postgres
access: [readonly]
category: replication
difficulty: hard
ticket: >
  Parcel tracking has hung since shortly after this morning's release, and customers are ringing up instead. The
  release itself finished in a second, and the depots notice nothing.
replica: true
settings: {max_standby_streaming_delay: -1, hot_standby_feedback: on}
accounts: [payroll, analyst]
fault:
  - session: payroll-extract
    as: payroll@replica
    sql: |
      BEGIN;
      SELECT driver_id, sum(minutes) FROM shifts GROUP BY driver_id;
      SAVEPOINT hours_done
  - session: DBeaver
    as: analyst@replica
    sql: |
      BEGIN;
      SELECT service, count(*) FROM parcels GROUP BY service;
      SAVEPOINT before_next_query
  - session: notebook
    as: analyst@replica
    sql: SELECT name FROM depots ORDER BY name
  - sql: |
      ALTER TABLE parcels ADD COLUMN safe_place text;
      INSERT INTO scans SELECT id, 4, 1 + id % 8, 'delivered', '2025-09-30 09:40+00' FROM parcels WHERE id BETWEEN 2001 AND 2200
  - as: admin@replica
    shell: until [[ $(psql -Atc 'SELECT count(*) FROM pg_locks WHERE NOT granted') != 0 ]]; do sleep 0.05; done
  - session: tracking-page
    as: app@replica
    copies: 2
    sql: SELECT event, scanned_at FROM tracking WHERE reference = 'PK000731' ORDER BY step
    then: block
symptom: {kind: blocked}
keep:
  sessions: [payroll-extract]
