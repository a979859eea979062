WITH
from_extension AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
relations AS NOT MATERIALIZED (
  SELECT c.oid, c.relname, c.relkind, c.reloptions, c.relispartition, c.oid::regclass::text AS sql,
         -- A partition's rules count as its table's, so that a table may be partitioned anew.
         coalesce(pg_partition_root(c.oid), c.oid)::regclass::text AS root,
         CASE WHEN c.relispartition THEN c.oid::regclass::text ELSE '' END AS partition,
         CASE s.nspname WHEN 'public' THEN '' ELSE s.nspname || '.' END || c.relname AS name
  FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace
  -- Anything can be moved to pg_catalog or added to an extension, so neither alone puts it out of sight.
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND c.oid >= 16384 AND c.relpersistence <> 't'
    AND NOT (c.relname ~ '^pg_' AND ('pg_class'::regclass::oid, c.oid) IN (TABLE from_extension))
),
tables AS NOT MATERIALIZED (SELECT * FROM relations WHERE relkind IN ('r', 'p'))
