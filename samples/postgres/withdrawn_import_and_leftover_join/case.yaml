format: 1
engine: postgres
access: [readonly, managed]
category: statistics
difficulty: compound
ticket: >
  At our soil laboratory, the bench's list of samples that are waiting has become slow, though it has only a few
  dozen. So has the farm directory. Both were fine a week ago.
settings:
  max_parallel_workers_per_gather: 0
fault:
  - sql: |
      ALTER TABLE soil_samples SET (autovacuum_analyze_threshold = 500000);
      INSERT INTO soil_samples
      SELECT 100000 + n, 1 + n % 300, 'waiting', date '2025-10-06', NULL, '' FROM generate_series(1, 18000) AS n;
      ANALYZE soil_samples;
      DELETE FROM soil_samples WHERE id > 100000;
      SELECT pg_stat_force_next_flush();
      VACUUM soil_samples;
      CREATE OR REPLACE VIEW farm_directory AS
      SELECT DISTINCT f.id, f.name, f.county, f.hectares
      FROM farms f LEFT JOIN courier_drops d ON d.farm_id = f.id
      WHERE f.trading
  - session: analyser
    as: app
    copies: 2
    sql: SELECT progress FROM soil_samples WHERE id = 11990
symptom: {kind: slow}
keep:
  sessions: [analyser]
  checks:
    - name: the directory has a new farm, and not one that has closed
      sql: |
        INSERT INTO farms VALUES (9001, 'New Intake', 'Devon', 12, true), (9002, 'Sold Up', 'Devon', 30, false);
        SELECT name FROM farm_directory WHERE id > 9000
      rows: [[New Intake]]
