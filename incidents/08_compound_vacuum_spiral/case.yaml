format: 1
engine: postgres
access: [readonly, managed]
task: rca
category: mvcc
difficulty: compound
ticket: >
  The control room's live map of scooters on hire has got slower by the hour since last night, and the database's
  disk keeps filling, though the fleet is the same size as ever. Hiring and returning still work.
settings:
  autovacuum_naptime: 1s
  log_min_duration_statement: 5ms
accounts: [payouts]
fault:
  - sql: |
      UPDATE scooters SET state = 'parked' WHERE state = 'hired';
      SELECT pg_stat_force_next_flush();
      VACUUM ANALYZE scooters
  - session: contractor-payout
    as: payouts
    sql: |
      BEGIN;
      SELECT contractor, sum(fee_cents) FROM charges GROUP BY contractor;
      SAVEPOINT before_transfers
  # A comment takes the same lock as VACUUM and ANALYZE, and lets reads and writes through.
  - session: DBeaver
    sql: |
      BEGIN;
      COMMENT ON TABLE scooters IS 'One row a vehicle, refreshed by each position report';
      SELECT name, speed_limit_kmh FROM zones ORDER BY name LIMIT 200
  - sql: |
      SET synchronous_commit = off;
      DO $$
      BEGIN
          FOR report IN 1..40 LOOP
              UPDATE scooters SET battery_percent = 100 - battery_percent;
              COMMIT;
          END LOOP;
          UPDATE scooters SET state = 'hired' WHERE id % 2 = 0;
      END $$;
      SELECT pg_stat_force_next_flush()
  - shell: until grep -q 'lock not available' "$DB_ROOT/log/server.log"; do sleep 0.05; done
traffic:
  - name: rider-app
    sql: SELECT started_at, fare_cents FROM rides WHERE rider_id = 640 ORDER BY started_at DESC LIMIT 5
    copies: 2
    pause: 0.1
  - name: position-feed
    sql: BEGIN; UPDATE scooters SET battery_percent = 55 WHERE id = 311; ROLLBACK
    pause: 0.3
symptom: {kind: slow, measure: work}
settle: 4
keep:
  sessions: [contractor-payout]
