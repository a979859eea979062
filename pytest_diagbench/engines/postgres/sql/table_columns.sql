SELECT CASE s.nspname WHEN 'public' THEN '' ELSE s.nspname || '.' END || t.relname, t.oid::regclass::text,
       t.relkind = 'v',
       quote_ident(a.attname),
       CASE
         WHEN b.typname = 'numeric' THEN 'decimal'
         WHEN b.typname IN ('int2', 'int4', 'int8') THEN 'number'
         WHEN b.typname IN ('float4', 'float8') THEN 'float'
         WHEN b.typname IN ('text', 'varchar', 'bpchar', 'citext') THEN 'text'
         WHEN b.typname = 'bool' THEN 'boolean'
         WHEN b.typname IN ('date', 'timestamp') THEN 'date'
         WHEN b.typname = 'timestamptz' THEN 'zoned'
         WHEN b.typname IN ('time', 'timetz') THEN 'time'
         ELSE 'other'
       END,
       format_type(b.oid, m.typmod),
       NOT (a.attnotnull OR y.typnotnull),
       e.expression,
       a.attgenerated <> '',
       a.attidentity <> '' OR coalesce(e.expression ~ '^nextval\(', false),
       CASE WHEN b.typname IN ('varchar', 'bpchar') AND m.typmod > 4 THEN m.typmod - 4 END,
       n.scale,
       CASE b.typname
         WHEN 'int2' THEN '32767' WHEN 'int4' THEN '2147483647' WHEN 'int8' THEN '9223372036854775807'
         ELSE '0' || repeat('9', ((m.typmod - 4) >> 16) - n.scale) || rtrim('.' || repeat('9', n.scale), '.')
       END,
       (SELECT coalesce(json_agg(enumlabel ORDER BY enumsortorder), '[]') FROM pg_enum WHERE enumtypid = b.oid)
FROM pg_class t
JOIN pg_namespace s ON s.oid = t.relnamespace
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type y ON y.oid = a.atttypid
JOIN pg_type b ON b.oid = coalesce(nullif(y.typbasetype, 0), y.oid)
LEFT JOIN pg_attrdef d ON (d.adrelid, d.adnum) = (t.oid, a.attnum)
CROSS JOIN LATERAL (SELECT coalesce(pg_get_expr(d.adbin, d.adrelid), y.typdefault)) AS e (expression)
CROSS JOIN LATERAL (SELECT greatest(a.atttypmod, y.typtypmod)) AS m (typmod)
CROSS JOIN LATERAL (SELECT CASE WHEN b.typname = 'numeric' AND m.typmod > 4 AND (m.typmod - 4) & 1024 = 0
                                THEN (m.typmod - 4) & 1023 END) AS n (scale)
WHERE t.relkind IN ('r', 'p', 'v') AND t.oid >= 16384 AND t.relpersistence <> 't'
ORDER BY 1, a.attnum
