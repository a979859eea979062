SELECT json_build_object(
  'name', rolname, 'can_login', rolcanlogin, 'password', coalesce(rolpassword, ''), 'limit', rolconnlimit,
  'expiry', nullif(rolvaliduntil, 'infinity')::date,
  'attributes', array_remove(ARRAY[
    CASE WHEN rolsuper THEN 'SUPERUSER' END, CASE WHEN rolcreaterole THEN 'CREATEROLE' END,
    CASE WHEN rolcreatedb THEN 'CREATEDB' END, CASE WHEN rolreplication THEN 'REPLICATION' END,
    CASE WHEN rolbypassrls THEN 'BYPASSRLS' END], NULL),
  'inherits', rolinherit,
  'memberships', ARRAY(
    -- On version 15 a membership has neither of these options.
    SELECT json_build_array(pg_get_userbyid(roleid), bool_or(coalesce((to_jsonb(m) -> 'inherit_option')::bool, a.rolinherit)),
                            bool_or(coalesce((to_jsonb(m) -> 'set_option')::bool, true)), bool_or(admin_option))
    FROM pg_auth_members m WHERE member = a.oid GROUP BY roleid),
  -- The role that it takes at login, by database. The last that applies wins.
  'takes', ARRAY(
    SELECT json_build_array(d.datname, substr(entry, 6))
    FROM pg_db_role_setting s CROSS JOIN unnest(s.setconfig) AS entry LEFT JOIN pg_database d ON d.oid = s.setdatabase
    WHERE s.setrole IN (a.oid, 0) AND entry ILIKE 'role=%' ORDER BY s.setrole, s.setdatabase)
)::text
FROM pg_authid a
