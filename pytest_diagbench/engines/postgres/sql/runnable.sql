WITH routines AS (
  SELECT p.*, p.pronamespace::regnamespace || '.' || quote_ident(proname) AS sql FROM pg_proc p
  WHERE p.oid >= 16384 AND prokind IN ('f', 'p') AND NOT pg_is_other_temp_schema(pronamespace)
    AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
), listed (id, place, kind, name, sql, body, parameter, type, mode, is_optional) AS (
  SELECT c.oid, a.attnum::bigint, CASE relkind WHEN 'v' THEN 'view' ELSE 'materialized view' END, relname,
         c.oid::regclass::text, CASE a.attnum WHEN 1 THEN pg_get_viewdef(c.oid) END,
         quote_ident(attname), format_type(atttypid, NULL), 'out', false
  FROM pg_class c JOIN pg_attribute a ON attrelid = c.oid AND attnum > 0
  WHERE relkind IN ('v', 'm') AND c.oid >= 16384 AND relpersistence <> 't' AND relname !~ '^pg_stat_statements'
  UNION ALL
  SELECT r.oid, a.n, CASE prokind WHEN 'f' THEN 'function' ELSE 'procedure' END, proname, sql,
         CASE coalesce(a.n, 1) WHEN 1 THEN pg_get_functiondef(r.oid) END,
         coalesce(quote_ident(nullif(a.name, '')), ''),
         (SELECT format_type(coalesce(nullif(typbasetype, 0), oid), NULL) FROM pg_type WHERE oid = a.type),
         CASE coalesce(a.mode, 'i') WHEN 'i' THEN 'in' WHEN 'b' THEN 'inout' WHEN 'v' THEN 'variadic' ELSE 'out' END,
         pg_get_function_arg_default(r.oid, a.n::int) IS NOT NULL
  FROM routines r
  LEFT JOIN LATERAL unnest(coalesce(proallargtypes, proargtypes::oid[]), proargnames, proargmodes)
    WITH ORDINALITY AS a (type, name, mode, n) ON true
  WHERE prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
  UNION ALL
  SELECT t.oid, 1, 'trigger', relname, tgrelid::regclass::text, prosrc, NULL, NULL, NULL, NULL
  FROM pg_trigger t JOIN pg_class c ON c.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid
  WHERE NOT tgisinternal AND tgparentid = 0
  UNION ALL
  SELECT p.oid, 1, 'policy', relname, polrelid::regclass::text,
         format('SELECT FROM %s WHERE %s', polrelid::regclass, coalesce(pg_get_expr(polqual, polrelid), 'true')),
         NULL, NULL, NULL, NULL
  FROM pg_policy p JOIN pg_class c ON c.oid = polrelid
)
SELECT id::text, kind, name, sql, body, parameter, type, mode, is_optional FROM listed ORDER BY sql, listed.id, place
