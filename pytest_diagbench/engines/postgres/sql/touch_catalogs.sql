-- Gives every user object's catalog rows one xmin, or those of the fault would stand out as the newest.
-- A row that one of the fault's sessions has locked is left as it is.
DO $$
DECLARE
  catalog text;
  key text;
BEGIN
  IF pg_is_in_recovery() THEN RETURN; END IF;
  SET LOCAL synchronous_commit = local;
  FOR catalog, key IN VALUES
    ('pg_attrdef', 'oid'), ('pg_attribute', 'attrelid'), ('pg_auth_members', 'member'), ('pg_authid', 'oid'),
    ('pg_class', 'oid'), ('pg_constraint', 'oid'), ('pg_database', 'oid'), ('pg_default_acl', 'oid'),
    ('pg_depend', 'objid'), ('pg_description', 'objoid'), ('pg_inherits', 'inhrelid'),
    ('pg_namespace', 'oid'), ('pg_policy', 'oid'), ('pg_proc', 'oid'), ('pg_rewrite', 'oid'),
    ('pg_sequence', 'seqrelid'), ('pg_statistic', 'starelid'), ('pg_statistic_ext', 'oid'),
    ('pg_trigger', 'oid'), ('pg_type', 'oid')
  LOOP
    EXECUTE format('UPDATE %1$I SET %2$I = %2$I WHERE ctid = ANY (ARRAY(SELECT ctid FROM %1$I WHERE %2$I >= 16384 FOR UPDATE SKIP LOCKED))',
                   catalog, key);
  END LOOP;
  -- The planner goes by the xmin of an index that has indcheckxmin.
  UPDATE pg_index SET indrelid = indrelid
  WHERE ctid = ANY (ARRAY(SELECT ctid FROM pg_index WHERE indexrelid >= 16384 AND NOT indcheckxmin FOR UPDATE SKIP LOCKED));
  UPDATE pg_db_role_setting SET setrole = setrole WHERE ctid = ANY (ARRAY(SELECT ctid FROM pg_db_role_setting FOR UPDATE SKIP LOCKED));
END $$
