format: 1
engine: postgres
task: rca
category: connectivity
difficulty: single
ticket: >
  Patients can't book online: the site says "service unavailable" straight away. Receptionists who logged in early
  can still work, but anyone who arrived later can't log in. We have no more visitors than on any other Monday.
settings:
  max_connections: 40
accounts: [billing, reminders]
fault:
  - session: insurer-claims
    as: billing
    sql: |
      BEGIN;
      INSERT INTO claims (appointment_id, cents)
      SELECT id, 4500 FROM appointments WHERE status = 'attended' AND id BETWEEN 9001 AND 9600
  - session: reception
    as: app
    copies: 6
    sql: SELECT starts_at, patient, status FROM day_list WHERE clinician_id = 7 AND starts_at::date = '2025-03-10'
  - session: reminders
    as: reminders
    copies: fill
    sql: |
      BEGIN;
      SELECT mobile FROM patients WHERE id = 2204 AND accepts_texts
  # A superuser gets in on the reserved slots, so none is freed when one of the harness's connections closes.
  - session: metrics-exporter
    copies: 2
    sql: SELECT datname, xact_commit, xact_rollback FROM pg_stat_database
traffic:
  - name: booking-site
    sql: SELECT name, speciality FROM clinicians WHERE surgery_id = 2 ORDER BY name
    copies: 2
    pause: 0.2
symptom:
  - {kind: error, message: remaining connection slots are reserved}
  - kind: check
    name: free connection slots
    sql: |
      SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - count(*)
      FROM pg_stat_activity WHERE backend_type = 'client backend'
    min: 5
settle: 3
keep:
  sessions: [insurer-claims, reception]
