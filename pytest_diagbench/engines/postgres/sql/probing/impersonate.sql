-- The settings that decide what names mean and which rows show. The harness keeps its own for the rest.
SELECT statement FROM (
  SELECT 1, format('SELECT pg_catalog.set_config(%L, %L, false)', name, current_setting(name, true))
  FROM (SELECT split_part(unnest(setconfig), '=', 1) FROM pg_catalog.pg_db_role_setting
        UNION VALUES ('search_path')) AS settings (name)
  WHERE (name = 'search_path' OR name LIKE '%.%') AND current_setting(name, true) IS NOT NULL
    AND name !~ '^(pg_stat_statements|auto_explain)\.'
  UNION ALL VALUES (2, format('SET SESSION AUTHORIZATION %I', session_user)), (3, format('SET ROLE %I', current_user))
) AS steps (place, statement)
ORDER BY place
