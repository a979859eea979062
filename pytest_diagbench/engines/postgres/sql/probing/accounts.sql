SELECT r.rolname FROM pg_roles r, pg_class c
WHERE c.oid = {table}::regclass AND r.rolcanlogin AND NOT pg_has_role(r.oid, c.relowner, 'MEMBER')
  AND EXISTS (SELECT FROM pg_roles held
              WHERE pg_has_role(r.oid, held.oid, 'MEMBER')
                AND (has_any_column_privilege(held.oid, c.oid, 'SELECT, INSERT, UPDATE')
                     OR has_table_privilege(held.oid, c.oid, 'DELETE')))
ORDER BY 1
