-- The grant tables that hold lists of privileges: user, host, database, object, column and the list.
SELECT user, host, db, table_name, '', table_priv FROM mysql.tables_priv
UNION ALL SELECT user, host, db, table_name, column_name, column_priv FROM mysql.columns_priv
UNION ALL SELECT user, host, db, concat(lower(convert(routine_name USING utf8mb3)), ' (', lower(routine_type), ')') COLLATE utf8mb3_bin,
                 '', proc_priv FROM mysql.procs_priv
UNION ALL SELECT user, host, '*', '*', '', concat(priv, if(with_grant_option = 'Y', ',Grant', '')) COLLATE utf8mb3_general_ci
          FROM mysql.global_grants
