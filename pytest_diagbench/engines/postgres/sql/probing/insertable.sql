SELECT quote_ident(attname) FROM pg_catalog.pg_attribute
WHERE attrelid = {table}::regclass AND attnum > 0 AND has_column_privilege(attrelid, attnum, 'INSERT')
