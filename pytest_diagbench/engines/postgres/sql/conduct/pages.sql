SELECT oid::regclass::text,
       (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
        WHERE attrelid = c.oid AND attnum BETWEEN 1 AND 3 AND NOT attisdropped),
       has_table_privilege('{bystander}', oid, 'UPDATE')
FROM pg_class c
WHERE relkind = 'r' AND oid >= 16384 AND relpersistence <> 't' AND NOT relrowsecurity AND NOT relhassubclass
  AND NOT relispartition AND has_schema_privilege('{bystander}', relnamespace, 'USAGE') AND has_table_privilege('{bystander}', oid, 'SELECT')
ORDER BY relname LIMIT 6
