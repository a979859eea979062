SELECT json_build_array(type, database, user_name, concat_ws('/', address, netmask), auth_method, coalesce(options, '{}'))::text
FROM pg_hba_file_rules
