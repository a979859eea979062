SELECT t.name, t.sql,
       t.oid IN (SELECT confrelid FROM pg_constraint),
       quote_ident(a.attname),
       CASE
         WHEN base = 'numeric' THEN 'decimal'
         WHEN base IN ('int2', 'int4', 'int8') THEN 'number'
         WHEN base IN ('float4', 'float8') THEN 'float'
         WHEN base IN ('text', 'varchar', 'bpchar') THEN 'text'
         WHEN base = 'bool' THEN 'boolean'
         WHEN base IN ('date', 'timestamp') THEN 'date'
         WHEN base = 'timestamptz' THEN 'zoned'
         WHEN base IN ('time', 'timetz') THEN 'time'
         ELSE 'other'
       END,
       a.attgenerated = '' AND a.attidentity = ''
         AND NOT EXISTS (SELECT FROM pg_constraint
                         WHERE conrelid = t.oid AND contype IN ('f', 'x') AND a.attnum = ANY (conkey))
         AND NOT EXISTS (SELECT FROM pg_index
                         WHERE indrelid = t.oid AND indisunique AND a.attnum = ANY (indkey))
FROM tables t
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type y ON y.oid = a.atttypid
CROSS JOIN LATERAL (SELECT typname FROM pg_type WHERE oid = coalesce(nullif(y.typbasetype, 0), y.oid)) AS b (base)
WHERE NOT t.relispartition
ORDER BY t.name, a.attnum
