SELECT 'view' AS kind, r.name, r.sql AS shape, c.relispopulated AS is_active,
       concat_ws(' ', 'CREATE', CASE r.relkind WHEN 'm' THEN 'MATERIALIZED' END, 'VIEW', r.sql,
                 CASE r.relkind WHEN 'v' THEN 'WITH (' || array_to_string(r.reloptions, ', ') || ')' END, 'AS', pg_get_viewdef(r.oid)) AS body
FROM relations r JOIN pg_class c USING (oid) WHERE r.relkind IN ('v', 'm');

SELECT CASE WHEN p.prorettype IN ('trigger'::regtype, 'event_trigger'::regtype) THEN 'trigger function' ELSE 'routine' END AS kind,
       p.proname AS name, format('%s.%I', p.pronamespace::regnamespace, p.proname) AS shape, oidvectortypes(p.proargtypes) AS variant,
       CASE p.prokind WHEN 'a' THEN (SELECT concat_ws(' ', 'AGGREGATE', aggtransfn, aggfinalfn, aggtranstype::regtype, agginitval)
                                     FROM pg_aggregate WHERE aggfnoid = p.oid)
                      ELSE pg_get_functiondef(p.oid) END AS body
FROM pg_proc p
WHERE p.oid >= 16384 AND p.pronamespace::regnamespace::text !~ '^pg_temp'
  -- What an extension or a range type brings with it is compiled.
  AND NOT (p.prolang IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
           AND p.oid IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype IN ('e', 'i')));

SELECT 'schema' AS kind, nspname AS name, quote_ident(nspname) AS shape, '' AS body, NULL::json AS members
FROM pg_namespace WHERE oid >= 16384 AND nspname !~ '^pg_(toast_)?temp_'
UNION ALL
SELECT 'type', y.typname, y.oid::regtype::text, concat_ws(' ', format_type(nullif(y.typbasetype, 0), y.typtypmod), y.typdefault, parts),
       -- Where columns have a domain, it is judged as their constraints and defaults.
       CASE WHEN y.typtype <> 'd' OR y.oid NOT IN (SELECT atttypid FROM pg_attribute WHERE attrelid >= 16384) THEN to_json(parts) END
FROM pg_type y LEFT JOIN pg_class c ON c.oid = y.typrelid,
LATERAL (SELECT ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = y.oid ORDER BY enumsortorder)
  || ARRAY(SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute
           WHERE attrelid = y.typrelid AND NOT attisdropped ORDER BY attnum)
  || ARRAY(SELECT pg_get_constraintdef(oid, true) FROM pg_constraint WHERE contypid = y.oid ORDER BY 1)
  || ARRAY(SELECT rngsubtype::regtype::text FROM pg_range WHERE rngtypid = y.oid)
  || ARRAY(SELECT 'NOT NULL' WHERE y.typnotnull)) AS m (parts)
WHERE y.oid >= 16384 AND (y.typtype IN ('d', 'e', 'r') OR c.relkind = 'c')
  AND ('pg_type'::regclass::oid, y.oid) NOT IN (TABLE from_extension);

SELECT 'object' AS kind, id.type AS variant, id.identity AS name, id.identity AS shape, body, is_active
FROM (
  SELECT tableoid, oid, concat_ws(' ', castfunc::regprocedure, castcontext, castmethod), true FROM pg_cast
  UNION ALL SELECT tableoid, oid, oprcode::regprocedure::text, true FROM pg_operator
  UNION ALL SELECT tableoid, oid, concat_ws(' ', opcintype::regtype, opcdefault), true FROM pg_opclass
  UNION ALL SELECT tableoid, oid, concat_ws(' ',
    ARRAY(SELECT amopstrategy || ' ' || amopopr::regoperator FROM pg_amop WHERE amopfamily = f.oid ORDER BY 1),
    ARRAY(SELECT amprocnum || ' ' || amproc::regprocedure FROM pg_amproc WHERE amprocfamily = f.oid ORDER BY 1)), true FROM pg_opfamily f
  UNION ALL SELECT tableoid, oid, concat_ws(' ', collprovider, collcollate, collctype, to_jsonb(l) ->> 'colliculocale', to_jsonb(l) ->> 'colllocale',
                                            collisdeterministic), true FROM pg_collation l
  UNION ALL SELECT tableoid, oid, conproc::text, true FROM pg_conversion
  UNION ALL SELECT tableoid, oid, amhandler::text, true FROM pg_am
  UNION ALL SELECT tableoid, oid, lanpltrusted::text, true FROM pg_language
  UNION ALL SELECT tableoid, oid, concat_ws(' ', trffromsql, trftosql), true FROM pg_transform
  UNION ALL SELECT tableoid, oid, ARRAY(SELECT maptokentype || ' ' || mapdict::regdictionary FROM pg_ts_config_map
                                        WHERE mapcfg = c.oid ORDER BY maptokentype, mapseqno)::text, true FROM pg_ts_config c
  UNION ALL SELECT tableoid, oid, dictinitoption, true FROM pg_ts_dict
  UNION ALL SELECT tableoid, oid, prstoken::text, true FROM pg_ts_parser
  UNION ALL SELECT tableoid, oid, tmpllexize::text, true FROM pg_ts_template
  UNION ALL SELECT tableoid, oid, extnamespace::regnamespace::text, true FROM pg_extension
  UNION ALL SELECT tableoid, oid, concat_ws(' ', fdwhandler::regproc, fdwoptions), true FROM pg_foreign_data_wrapper
  UNION ALL SELECT tableoid, oid, srvoptions::text, true FROM pg_foreign_server
  UNION ALL SELECT tableoid, oid, ARRAY(SELECT regexp_replace(o, '(password)=.*', '\1') FROM unnest(umoptions) AS o)::text, true FROM pg_user_mapping
  UNION ALL SELECT tableoid, oid, concat_ws(' ', evtevent, evttags, (SELECT prosrc FROM pg_proc p WHERE p.oid = evtfoid)),
                   evtenabled IN ('O', 'A') FROM pg_event_trigger
) AS o (catalog, oid, body, is_active), pg_identify_object(catalog, oid, 0) AS id
WHERE oid >= 16384 AND (catalog, oid) NOT IN (TABLE from_extension);

SELECT 'comment' AS kind, 'on ' || id.type || ' ' || id.identity AS name, d.description AS body,
       CASE d.classoid WHEN 'pg_class'::regclass THEN d.objoid::regclass::text ELSE id.identity END AS shape
FROM pg_description d, pg_identify_object(d.classoid, d.objoid, d.objsubid) AS id
WHERE d.objoid >= 16384 AND d.classoid <> 'pg_extension'::regclass AND (d.classoid, d.objoid) NOT IN (TABLE from_extension)
UNION ALL
SELECT 'large objects', 'in ' || current_database(), count(*) || ' with the checksum ' || sum(hashtextextended(oid::text, 0))
       + (SELECT coalesce(sum(hashtextextended(concat_ws(' ', loid, pageno, md5(data)), 0)), 0) FROM pg_largeobject), ''
FROM pg_largeobject_metadata HAVING count(*) > 0;

SELECT 'replication' AS kind, 'publication' AS variant, pubname::text AS name, '' AS shape, '' AS body,
       to_json(array_remove(ARRAY[CASE WHEN pubinsert THEN 'insert' END, CASE WHEN pubupdate THEN 'update' END,
                                  CASE WHEN pubdelete THEN 'delete' END, CASE WHEN pubtruncate THEN 'truncate' END,
                                  CASE WHEN puballtables THEN 'all tables' END], NULL))::text AS members
FROM pg_publication
UNION
SELECT 'replication', 'publication', pubname || ' of ' || root::regclass, root::regclass::text, coalesce(rowfilter, ''), to_json(attnames)::text
FROM pg_publication_tables, LATERAL (SELECT format('%I.%I', schemaname, tablename)::regclass) AS t (id),
LATERAL (SELECT coalesce(pg_partition_root(id), id)) AS r (root);
