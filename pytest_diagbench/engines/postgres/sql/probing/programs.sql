WITH attached (kind, name, relid, text) AS (
  SELECT 'trigger', tgname, tgrelid, substring(pg_get_triggerdef(oid) FROM ' FOR EACH .*')
  FROM pg_trigger WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
  UNION ALL
  SELECT 'policy', polname, polrelid,
         concat_ws('; ', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
           || CASE polcmd WHEN '*' THEN '' ELSE ' /* for_one_command */' END
  FROM pg_policy
  UNION ALL
  SELECT CASE rulename WHEN '_RETURN' THEN 'view' ELSE 'rule' END,
         CASE rulename WHEN '_RETURN' THEN relname ELSE rulename END, ev_class, pg_get_ruledef(r.oid)
  FROM pg_rewrite r JOIN pg_class c ON c.oid = ev_class WHERE ev_enabled IN ('O', 'A')
  UNION ALL
  SELECT 'partition', relname, oid, pg_get_partition_constraintdef(oid)
  FROM pg_class WHERE relispartition AND relkind IN ('r', 'p')
  UNION ALL
  SELECT 'partition', conname, conrelid, pg_get_constraintdef(k.oid)
  FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid WHERE relispartition AND conislocal AND contype = 'c'
)
-- What is attached to a partition acts on the tables above it too.
SELECT DISTINCT a.kind, s.nspname, a.name, owner::regclass::text, coalesce(a.text, ''), true
FROM attached a JOIN pg_class c ON c.oid = a.relid JOIN pg_namespace s ON s.oid = c.relnamespace,
     LATERAL (SELECT a.relid UNION SELECT relid FROM pg_partition_ancestors(a.relid)) AS above (owner)
WHERE a.relid >= 16384
UNION ALL
SELECT 'routine', s.nspname, p.proname, '', coalesce(pg_get_function_sqlbody(p.oid), p.prosrc), true
FROM pg_proc p JOIN pg_namespace s ON s.oid = p.pronamespace JOIN pg_language l ON l.oid = p.prolang
WHERE p.oid >= 16384 AND l.lanname NOT IN ('c', 'internal')
ORDER BY 1, 2, 3, 4, 5
