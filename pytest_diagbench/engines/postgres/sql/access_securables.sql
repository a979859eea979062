-- The securables of this database, and the databases themselves: key, fields, owner, forced row security, grants.
WITH schemas AS (
  SELECT *, format('schema %I.%I', current_database(), nspname) AS key FROM pg_namespace
  WHERE nspname !~ '^pg_(toast|temp)'
),
from_extension AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e'),
relations AS (
  SELECT c.*, s.nspname, s.key AS schema_key, format('%I.%I.%I', current_database(), nspname, relname) AS key
  FROM pg_class c JOIN schemas s ON s.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND c.oid >= 16384
    AND NOT (c.relname ~ '^pg_' AND ('pg_class'::regclass::oid, c.oid) IN (TABLE from_extension))
),
securables (key, fields, owner, is_forced, acl, relation) AS (
  SELECT format('database %I', datname), json_build_object('kind', 'database', 'name', datname),
         datdba, false, coalesce(datacl, acldefault('d', datdba)), 0::oid
  FROM pg_database
  UNION ALL
  SELECT key, json_build_object('kind', 'schema', 'name', nspname, 'database', current_database()),
         nspowner, false, coalesce(nspacl, acldefault('n', nspowner)), 0
  FROM schemas
  UNION ALL
  SELECT r.key, json_build_object(
           'kind', CASE WHEN r.relispartition THEN 'partition' WHEN r.relkind = 'v' THEN 'view'
                        WHEN r.relkind = 'm' THEN 'materialized view' WHEN r.relkind = 'S' THEN 'sequence' ELSE 'table' END,
           'name', r.relname, 'database', current_database(), 'schema', r.nspname, 'sql', r.oid::regclass::text,
           'gate', json_build_array(r.schema_key, 'USAGE'),
           'columns', ARRAY(SELECT attname FROM pg_attribute
                            WHERE attrelid = r.oid AND attnum > 0 AND NOT attisdropped AND r.relkind <> 'S' ORDER BY attnum),
           'parent', coalesce(parent.key, ''), 'is_identity', owned.deptype IS NOT DISTINCT FROM 'i',
           'definer', CASE WHEN r.relkind IN ('v', 'm') AND NOT EXISTS (
                             SELECT FROM pg_options_to_table(r.reloptions)
                             WHERE CASE option_name WHEN 'security_invoker' THEN option_value::boolean END)
                           THEN pg_get_userbyid(r.relowner) ELSE '' END,
           'body', CASE WHEN r.relkind IN ('v', 'm') THEN pg_get_viewdef(r.oid) ELSE '' END,
           'is_updatable', CASE r.relkind WHEN 'v' THEN pg_relation_is_updatable(r.oid, false) > 0 ELSE false END,
           'has_row_security', r.relrowsecurity),
         r.relowner, r.relforcerowsecurity,
         coalesce(r.relacl, acldefault(CASE r.relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", r.relowner)), r.oid
  FROM relations r
  LEFT JOIN pg_depend owned ON r.relkind = 'S' AND (owned.classid, owned.objid) = ('pg_class'::regclass, r.oid)
                           AND owned.refclassid = 'pg_class'::regclass AND owned.deptype IN ('a', 'i')
  LEFT JOIN relations parent ON parent.oid = CASE WHEN r.relispartition THEN pg_partition_root(r.oid)::oid ELSE owned.refobjid END
  UNION ALL
  SELECT format('%I.%I.%I(%s)', current_database(), nspname, proname, oidvectortypes(proargtypes)), json_build_object(
           'kind', CASE WHEN prorettype IN ('trigger'::regtype, 'event_trigger'::regtype) THEN 'trigger' ELSE 'routine' END,
           'name', proname, 'database', current_database(), 'schema', nspname, 'gate', json_build_array(s.key, 'USAGE'),
           'definer', CASE WHEN prosecdef THEN pg_get_userbyid(proowner) ELSE '' END,
           'body', coalesce(pg_get_function_sqlbody(p.oid), prosrc), 'is_opaque', lanname NOT IN ('sql', 'plpgsql'),
           'takes_text', EXISTS (SELECT FROM pg_type t WHERE t.oid = ANY (proargtypes) AND (typcategory = 'S' OR typname = 'regclass')),
           'serves_policy', (SELECT typcategory NOT IN ('C', 'P') FROM pg_type t WHERE t.oid = prorettype) AND EXISTS (
             SELECT FROM pg_depend WHERE (classid, refclassid, refobjid) = ('pg_policy'::regclass, 'pg_proc'::regclass, p.oid))),
         proowner, false, coalesce(proacl, acldefault('f', proowner)), 0
  FROM pg_proc p JOIN schemas s ON s.oid = pronamespace JOIN pg_language l ON l.oid = prolang
  WHERE p.oid >= 16384 AND NOT (lanname IN ('c', 'internal') AND ('pg_proc'::regclass::oid, p.oid) IN (TABLE from_extension))
)
SELECT json_build_array(key, fields, pg_get_userbyid(owner), is_forced, ARRAY(
  SELECT json_build_array(CASE grantee WHEN 0 THEN '' ELSE pg_get_userbyid(grantee) END, privilege_type, attname, is_grantable)
  FROM (SELECT acl, '' UNION ALL
        SELECT attacl, attname FROM pg_attribute WHERE attrelid = relation AND attacl IS NOT NULL AND NOT attisdropped
       ) AS lists (acl, attname), aclexplode(lists.acl)))::text
FROM securables
