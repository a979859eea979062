WITH rules AS (
  SELECT c.conrelid AS relid, c.conname AS name,
         CASE c.contype WHEN 'f' THEN 'foreign' WHEN 'x' THEN 'unique' ELSE 'check' END AS kind,
         pg_get_constraintdef(c.oid) AS definition, nullif(c.confrelid, 0) AS parent,
         CASE c.contype WHEN 'c' THEN NULL ELSE c.conkey END AS numbers, c.confkey AS parent_numbers
  FROM pg_constraint c
  -- A key that points at a partitioned table is repeated for each of its partitions.
  WHERE c.contype IN ('f', 'x', 'c')
    AND NOT EXISTS (SELECT FROM pg_constraint p WHERE (p.oid, p.conrelid) = (c.conparentid, c.conrelid))
  UNION ALL
  SELECT a.attrelid, c.conname, 'check',
         regexp_replace(pg_get_constraintdef(c.oid), '\mVALUE\M', quote_ident(a.attname), 'g'), NULL, NULL, NULL
  FROM pg_constraint c JOIN pg_attribute a ON a.atttypid = c.contypid AND NOT a.attisdropped
  UNION ALL
  SELECT i.indrelid, x.relname, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END,
         regexp_replace(pg_get_indexdef(i.indexrelid), '^.*? USING \w+? ', 'UNIQUE '), NULL,
         ARRAY(SELECT a.attnum FROM pg_attribute a
               WHERE a.attrelid = i.indrelid AND a.attnum > 0
                 AND (a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])
                      OR i.indexprs::text LIKE '%:varattno ' || a.attnum || ' %')
               ORDER BY array_position(i.indkey::int2[], a.attnum), a.attnum),
         NULL
  FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
  WHERE i.indisunique AND i.indisready
)
SELECT r.relid::regclass::text, r.name, r.kind, r.definition, r.parent::regclass::text,
       quote_ident(a.attname), quote_ident(p.attname)
FROM rules r
LEFT JOIN LATERAL unnest(r.numbers, r.parent_numbers) WITH ORDINALITY AS k (number, parent_number, place) ON true
LEFT JOIN pg_attribute a ON (a.attrelid, a.attnum) = (r.relid, k.number)
LEFT JOIN pg_attribute p ON (p.attrelid, p.attnum) = (r.parent, k.parent_number)
WHERE r.relid >= 16384
ORDER BY 1, 2, 4, k.place
