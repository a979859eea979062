DO $$
BEGIN
  SET LOCAL synchronous_commit = local;
  UPDATE pg_authid SET rolsuper = oid = ANY ('{superusers}') WHERE rolsuper <> (oid = ANY ('{superusers}'));
  UPDATE pg_authid SET (rolcreaterole, rolcreatedb, rolreplication, rolbypassrls) = ROW{attributes} WHERE rolname = '{admin}';
  DELETE FROM pg_auth_members WHERE member = '{admin}'::regrole AND roleid <> ALL ('{memberships}');
END $$
