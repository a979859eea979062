format: 1
engine: postgres
access: [readonly, managed]
category: query_logic
difficulty: compound
ticket: >
  Since last night's release our hockey league's home page shows only an error, where it should have the standings
  and the next fixtures. The results are all still there, and the referees say that their new app, which came out
  with it, is lovely.
fault:
  - sql: |
      REFRESH MATERIALIZED VIEW standings WITH NO DATA;
      CREATE OR REPLACE FUNCTION next_fixtures(since timestamp) RETURNS TABLE (begins timestamp, pairing text)
      LANGUAGE plpgsql STABLE AS $$
      BEGIN
          RETURN QUERY
          SELECT f.push_back, h.name || ' v ' || a.name
          FROM fixtures f JOIN teams h ON h.id = f.home_id JOIN teams a ON a.id = f.away_id
          WHERE f.push_back >= since AND NOT f.postponed ORDER BY f.push_back, f.id LIMIT 5;
      END $$;
      INSERT INTO schema_migrations VALUES ('0041_rename_push_back', '2025-11-20'), ('0042_rebuild_standings', '2025-11-20')
  - session: scoreboard
    as: app
    copies: 2
    sql: SELECT name FROM teams WHERE id = 3
symptom:
  - {kind: error, code: 55000}
  - {kind: error, code: 42703}
keep:
  sessions: [scoreboard]
  checks:
    - name: the referees' app can move a fixture, and the page follows
      sql: |
        UPDATE fixtures SET starts_at = '2026-08-01 14:00' WHERE id = 100;
        SELECT count(*) FROM next_fixtures('2026-08-01')
      rows: [[1]]
