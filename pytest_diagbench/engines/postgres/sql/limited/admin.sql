SELECT (SELECT array_agg(oid) FROM pg_authid WHERE rolsuper),
       format('(%L::bool, %L::bool, %L::bool, %L::bool)', rolcreaterole, rolcreatedb, rolreplication, rolbypassrls),
       ARRAY(SELECT roleid FROM pg_auth_members WHERE member = a.oid)
FROM pg_authid a WHERE rolname = '{admin}'
