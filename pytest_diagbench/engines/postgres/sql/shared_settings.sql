SELECT 'login', coalesce(r.rolname, '')::text, coalesce(d.datname, '')::text, '', lower(option_name), option_value
FROM pg_db_role_setting s CROSS JOIN pg_options_to_table(s.setconfig)
LEFT JOIN pg_authid r ON r.oid = s.setrole LEFT JOIN pg_database d ON d.oid = s.setdatabase
UNION ALL
SELECT 'tablespace', spcname, '', '', option_name, option_value FROM pg_tablespace, pg_options_to_table(spcoptions)
