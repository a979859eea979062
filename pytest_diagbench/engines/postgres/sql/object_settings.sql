-- The options of one database's tables and routines. A partition's count as its table's.
WITH tables AS (
  SELECT c.oid, c.relpersistence, c.reloptions, c.reltoastrelid, c.reltuples, root.oid AS root,
         CASE s.nspname WHEN 'public' THEN '' ELSE s.nspname || '.' END || root.relname AS name,
         CASE WHEN c.oid <> root.oid THEN 'partition ' || c.relname END AS part
  FROM pg_class c
  JOIN pg_class root ON root.oid = coalesce(pg_partition_root(c.oid), c.oid)
  JOIN pg_namespace s ON s.oid = root.relnamespace
  WHERE c.relkind IN ('r', 'p', 'm') AND c.oid >= 16384 AND c.relpersistence <> 't'
)
SELECT 'rows', name, '', '', sum(greatest(reltuples, 0))::bigint::text FROM tables GROUP BY name
UNION ALL
SELECT 'in view', name, '', '', '' FROM tables t
WHERE relpersistence = 'u' AND EXISTS (
  SELECT FROM pg_depend
  WHERE refclassid = 'pg_class'::regclass AND refobjid = t.root AND classid = 'pg_rewrite'::regclass)
UNION ALL
SELECT 'table', name, coalesce(part, ''), 'unlogged', 'on' FROM tables WHERE relpersistence = 'u'
UNION ALL
SELECT 'table', name, coalesce(part, ''), option_name, option_value FROM tables, pg_options_to_table(reloptions)
UNION ALL
SELECT 'table', name, concat_ws(' of ', 'the TOAST table', part), option_name, option_value
FROM tables t JOIN pg_class toast ON toast.oid = t.reltoastrelid, pg_options_to_table(toast.reloptions)
UNION ALL
SELECT 'table', name, concat_ws(' of ', 'column ' || attname, part), option_name, option_value
FROM tables t JOIN pg_attribute ON attrelid = t.oid,
     pg_options_to_table(attoptions || CASE WHEN attstattarget >= 0 THEN ARRAY['statistics=' || attstattarget] END)
WHERE attnum > 0 AND NOT attisdropped AND (attoptions IS NOT NULL OR attstattarget >= 0)
UNION ALL
SELECT 'table', name, 'sequence ' || s.relname, 'unlogged', 'on'
FROM tables t JOIN pg_depend d ON (d.refclassid, d.refobjid, d.classid) = ('pg_class'::regclass, t.oid, 'pg_class'::regclass)
JOIN pg_class s ON s.oid = d.objid WHERE s.relkind = 'S' AND s.relpersistence = 'u' AND t.relpersistence <> 'u'
UNION ALL
SELECT 'routine', regexp_replace(oid::regprocedure::text, '^public\.', ''), '', lower(option_name), option_value
FROM pg_proc, pg_options_to_table(proconfig)
WHERE oid >= 16384 AND pronamespace::regnamespace::text !~ '^pg_temp'
