-- The grants that the running server goes by: grantee, database, table, column, privilege, and the grant option.
SELECT grantee, '*', '*', '', privilege_type, is_grantable FROM information_schema.user_privileges
UNION ALL SELECT grantee, table_schema, '*', '', privilege_type, is_grantable FROM information_schema.schema_privileges
UNION ALL SELECT grantee, table_schema, table_name, '', privilege_type, is_grantable FROM information_schema.table_privileges
UNION ALL SELECT grantee, table_schema, table_name, column_name, privilege_type, is_grantable
          FROM information_schema.column_privileges
