format: 1
entries:
  - title: A role lacks a grant
    code: missing_privilege
    symptoms: >-
      The application fails with permission denied for a table, sequence, schema or function, SQLSTATE 42501,
      while an administrator succeeds.
    evidence: >-
      Compare the object's privileges with those of its neighbours. An insert may need a sequence, and any
      access needs USAGE on the schema.
    sql:
      postgres: >-
        SELECT relname, relkind, relowner::regrole, relacl FROM pg_class WHERE relnamespace =
        current_schema()::regnamespace AND relkind IN ('r', 'p', 'v', 'm', 'S'); SELECT nspname, nspacl FROM
        pg_namespace WHERE nspname !~ '^pg_'
    cause: >-
      A grant was revoked, or was lost when the object was dropped and created again.
    repair: >-
      Grant just the missing privilege on that object, to the role that normally carries it.
    risk: >-
      Superuser, ownership or a blanket grant gives far too much, and some objects are closed on purpose.

  - title: An account lacks a grant
    code: missing_privilege
    symptoms: >-
      Statements fail with error 1142 or 1143, command denied to user for a table or column, 1370 for a
      routine, or 1044, access denied to a database.
    evidence: >-
      Check which account the login matched, and its grants at each level, partial revokes included.
    sql:
      mysql: >-
        SELECT * FROM information_schema.schema_privileges WHERE table_schema = database(); SELECT user, host,
        table_name, table_priv, column_priv FROM mysql.tables_priv WHERE db = database(); SELECT user, host,
        user_attributes FROM mysql.user
    cause: >-
      The grant was revoked or made for another host, or it stayed with the old name when a table was renamed.
    repair: >-
      Grant just the missing privilege on that object, to the exact user and host.
    risk: >-
      ALL on *.* includes administrative rights. Changes to global and database privileges may not reach open
      sessions at once.

  - title: New tables don't get the usual grants
    code: missing_default_privileges
    symptoms: >-
      After each migration the application gets permission denied for the new tables or sequences only, and
      older ones work.
    evidence: >-
      Compare the new objects' owner with the role for which default privileges are defined.
    sql:
      postgres: >-
        SELECT defaclrole::regrole, defaclnamespace::regnamespace, defaclobjtype, defaclacl FROM
        pg_default_acl; SELECT relname, relowner::regrole FROM pg_class WHERE relacl IS NULL AND relkind IN
        ('r', 'S') AND relnamespace = current_schema()::regnamespace
    cause: >-
      GRANT ON ALL TABLES covers only those that exist, and default privileges apply only to objects that the
      named role creates.
    repair: >-
      Grant on the objects that were missed, and run ALTER DEFAULT PRIVILEGES FOR ROLE the one that runs
      migrations.
    risk: >-
      Defaults aren't retroactive, and they will cover future tables that should be private too.

  - title: A granted role has no effect
    code: role_not_active
    symptoms: >-
      An account is a member of the right role and still gets permission denied or command denied. It works
      after SET ROLE.
    evidence: >-
      Check the membership's inherit option on PostgreSQL, and the default roles on MySQL.
    sql:
      postgres: >-
        SELECT member::regrole, roleid::regrole, inherit_option, set_option FROM pg_auth_members
      mysql: >-
        SELECT * FROM mysql.role_edges; SELECT * FROM mysql.default_roles; SELECT
        @@global.activate_all_roles_on_login
    cause: >-
      A membership without INHERIT gives nothing until SET ROLE. MySQL activates at login only the account's
      default roles.
    repair: >-
      Use GRANT ... WITH INHERIT TRUE on PostgreSQL, where altering the role affects only later grants, or SET
      DEFAULT ROLE on MySQL.
    risk: >-
      Activating all roles for everyone also activates powerful ones that were meant for occasional use.

  - title: An account is locked or expired
    code: account_locked
    symptoms: >-
      One account can't log in: the role is not permitted to log in, its password has expired, or error 3118
      or 3955 says that the account is locked or blocked.
    evidence: >-
      Check the account's login flag, validity and lock, and find out who changed it and why.
    sql:
      postgres: >-
        SELECT rolname, rolcanlogin, rolvaliduntil FROM pg_roles WHERE rolname !~ '^pg_'
      mysql: >-
        SELECT user, host, account_locked, password_expired, password_lifetime, password_last_changed FROM
        mysql.user
    cause: >-
      An expiry date passed, failed logins tripped a lock, or a clean-up disabled an account that is in use.
    repair: >-
      Use ALTER ROLE with LOGIN or a new VALID UNTIL, or ALTER USER ... ACCOUNT UNLOCK. An expired MySQL
      password must be set again.
    risk: >-
      The lock may be a response to a breach. A new password locks out clients that hold the old one.

  - title: The password or method doesn't match
    code: authentication_failure
    symptoms: >-
      Logins fail with password authentication failed, SQLSTATE 28P01, or error 1045, access denied for user.
      Error 1524 says that a plugin is not loaded.
    evidence: >-
      Read the log's detail, and compare the stored kind of password with the method that is demanded.
    sql:
      postgres: >-
        SELECT rolname, CASE WHEN rolpassword IS NULL THEN 'none' WHEN rolpassword LIKE 'SCRAM%' THEN 'scram'
        ELSE 'md5' END AS kind FROM pg_authid WHERE rolcanlogin; SELECT line_number, user_name, auth_method
        FROM pg_hba_file_rules
      mysql: >-
        SELECT user, host, plugin, password_last_changed FROM mysql.user; SELECT plugin_name, plugin_status
        FROM information_schema.plugins WHERE plugin_type = 'AUTHENTICATION'
    cause: >-
      A rotation reached only one side, an MD5 hash meets a SCRAM rule, or the account uses
      mysql_native_password, which MySQL 8.4 disables by default.
    repair: >-
      Set the password that the clients hold again, under the current method, or give the clients the new one.
    risk: >-
      Trust rules, empty passwords and skip-grant-tables let anyone in.

  - title: The definer of stored code was dropped
    code: missing_definer
    symptoms: >-
      A view, trigger, routine or event fails with error 1449, the user specified as a definer does not exist,
      after a restore or an account clean-up.
    evidence: >-
      Compare the definers with the accounts that exist.
    sql:
      mysql: >-
        SELECT * FROM (SELECT 'view' AS kind, table_name AS name, definer FROM information_schema.views UNION
        ALL SELECT 'trigger', trigger_name, definer FROM information_schema.triggers UNION ALL SELECT
        'routine', routine_name, definer FROM information_schema.routines) AS d WHERE definer NOT IN (SELECT
        concat(user, '@', host) FROM mysql.user)
    cause: >-
      Stored code runs with its definer's rights, and that account is gone.
    repair: >-
      Recreate the object unchanged under a service account, or recreate the definer as a locked account with
      only the rights that the code needs.
    risk: >-
      Dropping a trigger loses what it enforces, and an administrator as definer lends the code all of its
      power.

  - title: Stored code runs as an account without rights
    code: definer_lacks_privilege
    symptoms: >-
      A call, view or write fails with permission denied or command denied on a table that the statement
      doesn't name, and grants to the caller don't help.
    evidence: >-
      Find the owner or definer of the view, routine or trigger, and check that account's grants.
    sql:
      postgres: >-
        SELECT oid::regprocedure, proowner::regrole FROM pg_proc WHERE prosecdef; SELECT viewname, viewowner
        FROM pg_views WHERE schemaname = current_schema()
      mysql: >-
        SELECT routine_name, definer, security_type FROM information_schema.routines WHERE routine_schema =
        database(); SELECT trigger_name, definer FROM information_schema.triggers WHERE trigger_schema =
        database(); SELECT table_name, definer, security_type FROM information_schema.views WHERE table_schema
        = database()
    cause: >-
      Views, definer routines and MySQL's triggers are checked against their owner's privileges, and the owner
      has lost one.
    repair: >-
      Grant the owner the one privilege that the code needs.
    risk: >-
      Switching to the invoker's rights means opening the underlying tables to every caller.

  - title: Row security hides or refuses rows
    code: row_policy_blocks
    symptoms: >-
      The application sees no rows or too few, with no error, or a new row violates a row-level security
      policy. The owner sees everything.
    evidence: >-
      List the tables with row security and their policies, and evaluate the conditions as the application's
      role.
    sql:
      postgres: >-
        SELECT relname, relforcerowsecurity FROM pg_class WHERE relrowsecurity; SELECT tablename, policyname,
        permissive, roles, cmd, qual, with_check FROM pg_policies
    cause: >-
      With row security on, all is denied unless a permissive policy allows it and every restrictive one
      agrees. A policy is missing for this role or command, or reads an unset setting.
    repair: >-
      Add or correct the policy for that role and command, with the same separation of tenants as the others.
    risk: >-
      USING (true), BYPASSRLS or disabling row security exposes every tenant's rows.
