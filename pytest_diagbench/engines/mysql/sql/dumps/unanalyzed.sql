-- A script that switches a table's upkeep off has the statistics that it wants.
SELECT table_name FROM information_schema.tables
WHERE table_schema = database() AND table_type = 'BASE TABLE' AND create_options NOT LIKE '%stats_auto_recalc=0%'
ORDER BY 1
