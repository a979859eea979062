SELECT 1 FROM pg_class c
WHERE relkind IN ('r', 'p') AND oid >= 16384 AND relpersistence <> 't'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
LIMIT 1
