SELECT 'table' AS kind, name, sql AS shape,
       concat_ws(' ', 'PARTITION BY ' || pg_get_partkeydef(oid), 'INHERITS ' || parents::text,
                 (SELECT concat_ws(' ', 'SERVER', srvname, ftoptions)
                  FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver WHERE ftrelid = r.oid)) AS body,
       to_json(parents) AS members
FROM relations r,
LATERAL (SELECT array_agg(inhparent::regclass::text ORDER BY inhseqno) FROM pg_inherits WHERE inhrelid = r.oid) AS i (parents)
WHERE relkind IN ('r', 'p', 'f') AND NOT relispartition;

SELECT 'partition' AS kind, r.name, r.root AS shape, r.partition, pg_get_expr(c.relpartbound, c.oid) AS body,
       nullif(i.inhparent::regclass::text, r.root) AS variant
FROM relations r JOIN pg_class c USING (oid) JOIN pg_inherits i ON i.inhrelid = r.oid;

SELECT 'column' AS kind, t.name || '.' || a.attname AS name, t.sql AS shape, quote_ident(a.attname) AS variant,
       a.attnum AS position,
       concat_ws(' ', format_type(a.atttypid, a.atttypmod), 'COLLATE ' || nullif(l.collname, 'default')) AS body,
       json_build_object(
         'name', coalesce(
           (SELECT 'enum(' || string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) || ')' FROM pg_enum WHERE enumtypid = base.oid),
           format_type(base.oid, base.modifier)),
         -- All of these sort by code point.
         'collation', CASE WHEN coalesce(nullif(l.collname, 'default'), d.datcollate) !~* '^(C|POSIX|ucs_basic|C\.utf-?8)$'
                           THEN coalesce(nullif(l.collname, 'default'), d.datcollate) ELSE '' END) AS column_type
FROM tables t JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type y ON y.oid = a.atttypid LEFT JOIN pg_collation l ON l.oid = a.attcollation
JOIN pg_database d ON d.datname = current_database(),
LATERAL (SELECT coalesce(nullif(y.typbasetype, 0), y.oid), greatest(y.typtypmod, a.atttypmod)) AS base (oid, modifier)
WHERE NOT t.relispartition;

SELECT 'index' AS kind, x.relname AS name, r.root AS shape, r.partition, i.indisvalid AS is_active,
       -- How full a B-tree's pages are kept doesn't make it another index.
       regexp_replace(substring(pg_get_indexdef(x.oid) FROM ' (USING .*)'), '^(USING btree .*) WITH \([^)]*\)', '\1') AS body,
       json_build_object(
         'method', m.amname, 'is_unique', i.indisunique, 'predicate', coalesce(pg_get_expr(i.indpred, i.indrelid, true), ''),
         'keys', (
           SELECT json_agg(json_build_object(
             'expression', pg_get_indexdef(x.oid, n + 1, true),
             'operators', CASE WHEN o.opcdefault OR o.opcname ~ '_minmax_|^varchar_ops$' THEN '' ELSE o.opcname END,
             'collation', CASE WHEN i.indcollation[n] IN (0, coalesce(a.attcollation, 100)) THEN ''
                               ELSE i.indcollation[n]::regcollation::text END,
             'is_descending', i.indoption[n] & 1 > 0, 'has_nulls_moved', i.indoption[n] IN (1, 2)) ORDER BY n)
           FROM generate_series(0, i.indnkeyatts - 1) AS n JOIN pg_opclass o ON o.oid = i.indclass[n]
           LEFT JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, i.indkey[n])),
         'included', ARRAY(SELECT pg_get_indexdef(x.oid, n, true) FROM generate_series(i.indnkeyatts + 1, i.indnatts) AS n)
       ) AS layout
FROM relations r JOIN pg_index i ON i.indrelid = r.oid
JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
WHERE NOT x.relispartition;

, feeds AS (
  SELECT DISTINCT ON (sequence) sequence, attrelid::regclass::text AS table, quote_ident(attname) AS column, atttypid
  FROM (SELECT objid, refobjid, refobjsubid FROM pg_depend
        WHERE classid = 'pg_class'::regclass AND deptype = 'i' AND refobjsubid > 0
        UNION ALL
        SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef d ON d.oid = objid
        WHERE classid = 'pg_attrdef'::regclass AND pg_get_expr(adbin, adrelid) ~ '^nextval\([^)]*\)$') AS f (sequence, relation, number)
  JOIN pg_attribute ON (attrelid, attnum) = (relation, number) JOIN pg_class c ON c.oid = relation
  WHERE atttypid = ANY ('{int2,int4,int8,numeric}'::regtype[])
  ORDER BY sequence, c.relispartition, c.oid)
SELECT 'sequence' AS kind, r.name, r.sql AS shape,
       format('AS %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s%s',
              seqtypid::regtype, seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN ' CYCLE' END) AS body,
       json_build_object('step', seqincrement, 'least', greatest(seqmin, -fits - 1), 'most', least(seqmax, fits), 'cycles', seqcycle,
                         'table', coalesce(f.table, ''), 'column', coalesce(f.column, '')) AS counter
FROM relations r JOIN pg_sequence ON seqrelid = r.oid LEFT JOIN feeds f ON f.sequence = r.oid,
LATERAL (SELECT CASE f.atttypid WHEN 'int2'::regtype THEN 32767 WHEN 'int4'::regtype THEN 2147483647 END) AS c (fits);

SELECT 'statistics' AS kind, s.stxname AS name, r.root AS shape, r.partition,
       concat(s.stxkind, ' ON ', pg_get_statisticsobjdef_columns(s.oid)) AS body,
       to_json(string_to_array(pg_get_statisticsobjdef_columns(s.oid), ', ') || s.stxkind::text[]) AS members
FROM relations r JOIN pg_statistic_ext s ON s.stxrelid = r.oid;

SELECT * FROM (
  SELECT 'storage' AS kind, c.relname AS name, c.oid::regclass::text AS shape,
         concat_ws(', ',
           (SELECT string_agg(o, ', ' ORDER BY o) FROM unnest(c.reloptions) AS o WHERE c.relkind = 'i'),
           (SELECT 'TABLESPACE ' || spcname FROM pg_tablespace WHERE oid = c.reltablespace),
           (SELECT 'CLUSTER ON ' || indexrelid::regclass FROM pg_index WHERE indrelid = c.oid AND indisclustered),
           (SELECT string_agg(concat_ws(' ', attname, attstorage, attcompression), ', ' ORDER BY attname)
            FROM pg_attribute JOIN pg_type y ON y.oid = atttypid
            WHERE attrelid = c.oid AND c.relkind <> 'i' AND (attstorage <> typstorage OR attcompression <> ''))) AS body
  FROM pg_class c WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'm', 'i') AND c.relpersistence <> 't') AS storage
WHERE body <> '';

SELECT 'replica identity' AS kind, t.name, t.root AS shape, t.partition,
       CASE c.relreplident WHEN 'f' THEN 'FULL' ELSE coalesce(
         (SELECT substring(pg_get_indexdef(indexrelid) FROM ' (USING .*)') FROM pg_index WHERE indrelid = t.oid AND indisreplident),
         'NOTHING') END AS body
FROM tables t JOIN pg_class c USING (oid) WHERE c.relreplident <> 'd'
  OR (t.oid NOT IN (SELECT indrelid FROM pg_index WHERE indisprimary)
      AND t.oid IN (SELECT format('%I.%I', schemaname, tablename)::regclass FROM pg_publication_tables JOIN pg_publication USING (pubname)
                    WHERE pubupdate OR pubdelete));
