format: 1
engine: mysql
access: [readonly, managed]
category: statistics
difficulty: compound
ticket: >
  Two screens of our car-charging network are slow. The engineers' list of chargers that are still on trial has
  worsened little by little since the launch, though only a couple are left on it. A driver's own history went bad
  with a release.
fault:
  - sql: |
      CREATE TEMPORARY TABLE stages SELECT id, stage FROM chargers;
      UPDATE chargers SET stage = 'trial';
      ANALYZE TABLE chargers UPDATE HISTOGRAM ON stage;
      UPDATE chargers JOIN stages USING (id) SET chargers.stage = stages.stage;
      ANALYZE TABLE chargers;
      CREATE OR REPLACE VIEW driver_history AS
      SELECT driver_id, started_at, watt_hours, outcome FROM charges FORCE INDEX (charges_started) WHERE started_at >= '2025-01-01'
  - {session: control-room, as: app, sql: "SELECT count(*) FROM charges WHERE started_at >= '2025-07-27 07:00:00'"}
symptom: {kind: slow}
keep:
  sessions: [control-room]
  checks:
    - name: the last hour's charges are counted without reading the rest
      sql: |
        SELECT count(*) FROM charges WHERE started_at >= '2025-07-27 07:00:00';
        SELECT sum(variable_value) < 3000 FROM performance_schema.session_status WHERE variable_name LIKE 'Handler_read%'
      rows: [[1]]
    - name: every driver's history still begins with the year
      sql: SELECT min(started_at) = '2025-01-01 00:00:00' FROM driver_history
      rows: [[1]]
