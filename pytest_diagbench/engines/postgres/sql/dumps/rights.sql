DECLARE
    statement text;
BEGIN
    FOR statement IN
        WITH own AS (SELECT oid, nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema')
        SELECT format('GRANT %s ON %s TO %I', rights, object, account)
        FROM unnest(ARRAY[{accounts}]::text[]) AS account,
        LATERAL (
            SELECT 'CONNECT, TEMPORARY', format('DATABASE %I', current_database()), 'database'
            WHERE NOT (has_database_privilege(account, current_database(), 'CONNECT')
                       AND has_database_privilege(account, current_database(), 'TEMPORARY'))
            UNION ALL
            SELECT 'USAGE', 'SCHEMA ' || oid::regnamespace, 'schema\s+"?' || regexp_replace(nspname, '\W', '.', 'g')
            FROM own WHERE NOT has_schema_privilege(account, oid, 'USAGE')
            UNION ALL
            SELECT CASE relkind WHEN 'S' THEN 'USAGE, SELECT' ELSE 'SELECT, INSERT, UPDATE, DELETE' END,
                   CASE relkind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || c.oid::regclass,
                   'all\s+(tables|sequences)|' || regexp_replace(relname, '\W', '.', 'g')
            FROM pg_class c JOIN own ON own.oid = relnamespace
            WHERE relname !~ '^pg_stat_statements' AND CASE
                WHEN relkind = 'S' THEN NOT has_sequence_privilege(account, c.oid, 'USAGE')
                WHEN relkind IN ('r', 'p', 'v', 'm', 'f')
                THEN EXISTS (SELECT FROM unnest('{{SELECT,INSERT,UPDATE,DELETE}}'::text[]) AS one
                             WHERE NOT has_table_privilege(account, c.oid, one)) END
            UNION ALL
            SELECT 'EXECUTE', 'ROUTINE ' || p.oid::regprocedure,
                   'all\s+(functions|procedures|routines)|' || regexp_replace(proname, '\W', '.', 'g')
            FROM pg_proc p JOIN own ON own.oid = pronamespace
            WHERE NOT has_function_privilege(account, p.oid, 'EXECUTE')
              AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
            UNION ALL
            SELECT 'SELECT, UPDATE', 'LARGE OBJECT ' || oid, oid::text FROM pg_largeobject_metadata
        ) AS lacking (rights, object, words)
        WHERE {revoked} !~* ('\m(' || words || ')\M')
    LOOP
        EXECUTE statement;
    END LOOP;
END
