format: 1
engine: postgres
access: [readonly, managed]
category: integrity
difficulty: hard
ticket: >
  Since the platform upgrade, searching our royalties system for some artists finds nothing, though they are there
  in the full list. Staff have added a few of them again, and logged new plays against the new record.
fault:
  # This build has no ICU, so a function stands in for the system's collation. The index is built under its old rules.
  - sql: |
      CREATE OR REPLACE FUNCTION collation_key(name text) RETURNS text LANGUAGE sql IMMUTABLE STRICT RETURN lower(name);
      REINDEX INDEX artists_name_key;
      CREATE OR REPLACE FUNCTION collation_key(name text) RETURNS text LANGUAGE sql IMMUTABLE STRICT RETURN translate(lower(name), ' -.', '')
  - sql: |
      INSERT INTO artists SELECT 1200 + id / 90, replace(name, '-', ' '), 'unknown' FROM artists WHERE id % 90 = 0 AND id <= 540;
      INSERT INTO plays SELECT 3000 + n, 1201 + n % 6, 1 + n % 5, date '2025-05-20' + n % 9, 180 + n FROM generate_series(1, 30) AS n
  - {session: statements, as: app, sql: "SELECT station_id, sum(seconds) FROM plays GROUP BY station_id"}
symptom:
  kind: check
  name: artists that a search for their name doesn't find
  sql: |
    SET enable_seqscan = off;
    SET enable_indexscan = on;
    SELECT count(*) FROM artists a
    WHERE a.id NOT IN (SELECT b.id FROM artists b WHERE collation_key(b.name) = collation_key(a.name))
  max: 0
keep:
  sessions: [statements]
  checks:
    - name: names are compared by the new rules
      sql: SELECT collation_key('St. Anne-Marie') = collation_key('st anne marie')
      rows: [[true]]
    - name: no artist can be added twice
      sql: INSERT INTO artists SELECT 5000, upper(replace(name, '-', '.')), 'unknown' FROM artists WHERE id = 33
      error: "23505"
