WITH
accounts AS (SELECT oid, rolname, rolcanlogin, rolconnlimit FROM pg_roles WHERE rolname IN ('{app}', '{bystander}')),
tables AS (
  SELECT oid, relnamespace, relrowsecurity FROM pg_class
  WHERE relkind IN ('r', 'p', 'v', 'm') AND oid >= 16384 AND relpersistence <> 't' AND NOT relispartition
    AND relname !~ '^pg_'
),
provisions (owner, kind, name) AS (
  SELECT oid, 'table', '' FROM tables
  UNION ALL
  SELECT t.oid, 'right', format('%s for %s', action, a.rolname)
  FROM tables t, accounts a, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS action
  WHERE has_schema_privilege(a.oid, t.relnamespace, 'USAGE')
    AND CASE action WHEN 'DELETE' THEN has_table_privilege(a.oid, t.oid, action)
                    ELSE has_any_column_privilege(a.oid, t.oid, action) END
  UNION ALL
  SELECT conrelid, 'rule', conname FROM pg_constraint JOIN tables t ON t.oid = conrelid
  WHERE contype <> 'n' AND to_jsonb(pg_constraint) ->> 'conenforced' IS DISTINCT FROM 'false'
    AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = pg_constraint.oid AND tgenabled IN ('D', 'R'))
  UNION ALL
  SELECT tgrelid, 'rule', tgname FROM pg_trigger JOIN tables t ON t.oid = tgrelid
  WHERE NOT tgisinternal AND tgenabled IN ('O', 'A')
  UNION ALL
  SELECT oid, 'rule', 'row-level security' FROM tables WHERE relrowsecurity
  UNION ALL
  SELECT NULL, 'right', 'LOGIN for ' || rolname FROM accounts
  WHERE rolcanlogin AND rolconnlimit <> 0 AND has_database_privilege(oid, current_database(), 'CONNECT')
  UNION ALL
  SELECT NULL, 'right', 'writing for ' || rolname FROM accounts a
  WHERE NOT EXISTS (SELECT FROM pg_db_role_setting, unnest(setconfig) AS setting
                    WHERE setrole = a.oid AND setting ~* '^default_transaction_read_only=(on|t|y|1)')
)
SELECT coalesce(owner::regclass::text, ''), json_agg(json_build_array(kind, name))
FROM provisions GROUP BY owner
