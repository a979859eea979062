SELECT 'database' AS kind, datname::text AS name, quote_ident(datname) AS shape, '' AS variant, datname::text AS database,
       pg_encoding_to_char(encoding) || CASE WHEN datistemplate THEN ' template' ELSE '' END AS body,
       datallowconn AND datconnlimit NOT IN (0, -2) AS is_active, 0::numeric AS position
FROM pg_database
UNION ALL
SELECT 'object', spcname, quote_ident(spcname), 'tablespace', '', '', true, 0 FROM pg_tablespace
UNION ALL
SELECT 'comment', 'on ' || id.type || ' ' || id.identity, id.identity, '', '', description, true, 0
FROM pg_shdescription, pg_identify_object(classoid, objoid, 0) AS id
UNION ALL
SELECT 'prepared transaction', gid, '', '', database, '', true, 0 FROM pg_prepared_xacts
UNION ALL
-- A slot has a position here only while nothing reads from it.
SELECT 'replication', slot_name, '', 'slot', '', concat_ws(' ', slot_type, plugin, database), wal_status IS DISTINCT FROM 'lost',
       CASE WHEN NOT active AND slot_name NOT IN (SELECT subslotname FROM pg_subscription WHERE subenabled)
            THEN coalesce(confirmed_flush_lsn, restart_lsn) - '0/0' END
FROM pg_replication_slots WHERE NOT temporary
UNION ALL
SELECT 'replication', subname, '', 'subscription', '', concat_ws(' ', subpublications, subslotname), subenabled, 0 FROM pg_subscription
UNION ALL
-- Grading itself stands on the built-in routines.
SELECT 'built-in code', 'of the server', '', '', '', sum(hashtext(oid || prosrc || prolang))::text, true, 0 FROM pg_proc WHERE oid < 16384;
