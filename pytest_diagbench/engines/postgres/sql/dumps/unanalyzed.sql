-- A script that analyzes a table itself, or switches its upkeep off, has the statistics that it wants.
SELECT c.oid::regclass::text FROM pg_class c
WHERE relkind IN ('r', 'p', 'm') AND c.oid >= 16384 AND relpersistence <> 't' AND relispopulated
  AND pg_stat_get_last_analyze_time(c.oid) IS NULL
  AND NOT EXISTS (SELECT FROM pg_options_to_table(reloptions)
                  WHERE option_name = 'autovacuum_enabled' AND NOT option_value::boolean)
ORDER BY 1
