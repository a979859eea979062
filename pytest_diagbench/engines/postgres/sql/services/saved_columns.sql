-- A type of the application's own may be gone when the rows come back.
SELECT string_agg(format('%I %s', attname, CASE WHEN atttypid < 16384 THEN format_type(atttypid, atttypmod) ELSE 'text' END),
                  ', ' ORDER BY attnum)
FROM pg_attribute
WHERE attrelid = 'pg_temp.diagbench_saved'::regclass AND attnum > 0
