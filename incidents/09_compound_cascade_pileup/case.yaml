format: 1
engine: postgres
task: rca
category: schema_design
family: missing_index
difficulty: compound
ticket: >
  At first the pupils of one school found that handing in a quiz hung. Now nobody at any school can open the site.
  Teachers also said yesterday that removing a single attempt had become slow.
settings:
  max_connections: 36
  max_parallel_workers_per_gather: 0
accounts: [examboard, housekeeping]
fault:
  - sql: DROP INDEX answers_attempt_id_idx
  - session: marks-import
    as: examboard
    sql: |
      BEGIN;
      UPDATE job_runs SET finished_on = '2025-03-10' WHERE job = 'nightly'
  # The cascade takes many minutes. Should it ever end, the last statement waits for the import, and the locks stay.
  - session: yearly-clear-out
    as: housekeeping
    sql: |
      BEGIN;
      UPDATE schools SET stored_attempts = stored_attempts - 50000 WHERE id = 1;
      DELETE FROM quizzes WHERE school_id = 1 AND set_on < '2024-09-01';
      UPDATE job_runs SET finished_on = '2025-03-10' WHERE job = 'nightly'
    then: run
  # Each request has a connection of its own, which goes soon after the request is through.
  - session: quiz-web
    as: app
    copies: fill
    sql: |
      SET idle_session_timeout = '2s';
      BEGIN;
      UPDATE schools SET stored_attempts = stored_attempts + 1 WHERE id = 1
    then: block
  # A superuser gets in on the reserved slots, so none is freed when one of the harness's connections closes.
  - session: metrics-exporter
    copies: 2
    sql: SELECT datname, xact_commit, xact_rollback FROM pg_stat_database
traffic:
  - name: timetable
    sql: SELECT title, set_on FROM quizzes WHERE school_id = 4 ORDER BY set_on DESC LIMIT 5
    copies: 2
    pause: 0.2
symptom:
  - {kind: error, message: remaining connection slots are reserved}
  - {kind: slow, measure: work}
settle: 5
keep:
  sessions: [marks-import]
  checks:
    - name: removing an attempt still removes its answers
      as: admin
      sql: |
        BEGIN;
        DELETE FROM attempts WHERE id = 59002;
        SELECT count(*) FROM answers WHERE attempt_id = 59002
      rows: [[0]]
