DO $$
DECLARE
  granted name;
  host_roles regrole[] := ARRAY['pg_execute_server_program', 'pg_read_server_files', 'pg_write_server_files'];
BEGIN
  SET LOCAL synchronous_commit = local;
  UPDATE pg_authid SET rolsuper = false WHERE rolsuper AND rolname <> current_user;
  ALTER ROLE {admin} CREATEROLE CREATEDB REPLICATION BYPASSRLS;
  -- On version 15 CREATEROLE may grant itself any role that is not a superuser.
  UPDATE pg_authid SET rolsuper = true WHERE oid = ANY (host_roles);
  IF current_setting('server_version_num')::int >= 160000 THEN
    -- Only its grantor can change a membership, and a superuser's grants are recorded as the first account's.
    UPDATE pg_auth_members SET grantor = '{admin}'::regrole
    WHERE grantor = 10 AND roleid >= 16384 AND member <> '{admin}'::regrole;
  END IF;
  FOR granted IN
    SELECT r.rolname FROM pg_authid r
    WHERE (r.oid >= 16384 OR r.rolname IN ('pg_monitor', 'pg_signal_backend', 'pg_checkpoint', 'pg_read_all_data',
                                           'pg_write_all_data', 'pg_use_reserved_connections'))
      AND NOT EXISTS (SELECT FROM pg_authid s WHERE (s.rolsuper OR s.rolname = '{admin}') AND pg_has_role(r.oid, s.oid, 'MEMBER'))
      AND NOT EXISTS (SELECT FROM pg_auth_members WHERE roleid = r.oid AND member = '{admin}'::regrole)
  LOOP
    EXECUTE format('GRANT %I TO {admin} WITH ADMIN OPTION', granted);
  END LOOP;
END $$
