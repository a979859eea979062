-- Rights on all else, as far as they are not the ones that it was installed with: grantee, privilege, object, and
-- what it amounts to.
WITH installed (class, oid, object, acl, initial, effect) AS (
  SELECT tableoid, oid, relname::text, relacl, acldefault('r', relowner),
         CASE WHEN relkind = 'v' AND relname !~ '^pg_(shadow|user|group|roles)$' THEN 'watches' END
  FROM pg_class
  WHERE relacl IS NOT NULL AND relname ~ '^pg_'
    AND (oid < 16384 OR oid IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_class'::regclass))
  UNION ALL
  SELECT tableoid, oid, proname, proacl, acldefault('f', proowner),
         CASE WHEN proname ~ '^pg_(stat_(?!file)|ls_.+dir$|buffercache|current_logfile|.*memory_contexts|show_all_file|visibility|freespace)|^pgstat'
              THEN 'watches' END
  FROM pg_proc
  WHERE proacl IS NOT NULL
    AND (oid < 16384 OR (prolang IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
                         AND oid IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_proc'::regclass)
                         -- Default privileges add grants to a function that anybody may run.
                         AND (oid, tableoid) IN (SELECT objoid, classoid FROM pg_init_privs)))
),
granted (object, acl, initial, effect) AS (
  SELECT object, acl, coalesce(initprivs, initial), effect
  FROM installed LEFT JOIN pg_init_privs ON (classoid, objoid, objsubid) = (class, oid, 0)
  UNION ALL
  SELECT format('%s.%s', attrelid::regclass, attname), attacl, initprivs, NULL
  FROM pg_attribute LEFT JOIN pg_init_privs ON (classoid, objoid, objsubid) = ('pg_class'::regclass, attrelid, attnum)
  WHERE attrelid < 16384 AND attacl IS NOT NULL
  UNION ALL SELECT 'parameter ' || parname, paracl, acldefault('p', 10), NULL FROM pg_parameter_acl
  UNION ALL SELECT 'foreign server ' || srvname, srvacl, acldefault('S', srvowner), NULL FROM pg_foreign_server
  UNION ALL SELECT 'wrapper ' || fdwname, fdwacl, acldefault('F', fdwowner), NULL FROM pg_foreign_data_wrapper
  UNION ALL SELECT DISTINCT 'large objects', lomacl, acldefault('L', lomowner), NULL FROM pg_largeobject_metadata
  UNION ALL SELECT 'tablespace ' || spcname, spcacl, acldefault('t', spcowner), 'nothing' FROM pg_tablespace
  UNION ALL SELECT 'language ' || lanname, lanacl, acldefault('l', lanowner), 'nothing' FROM pg_language
  UNION ALL SELECT 'type ' || typname, typacl, acldefault('T', typowner), 'nothing' FROM pg_type WHERE typacl IS NOT NULL
  UNION ALL
  SELECT format('new %s of %s%s', CASE defaclobjtype WHEN 'r' THEN 'tables' WHEN 'S' THEN 'sequences' WHEN 'f' THEN 'routines'
                                                     WHEN 'T' THEN 'types' ELSE 'schemas' END,
                defaclrole::regrole, ' in ' || nullif(defaclnamespace, 0)::regnamespace),
         defaclacl, CASE defaclnamespace WHEN 0 THEN acldefault(translate(defaclobjtype::text, 'S', 's')::"char", defaclrole) END, 'default'
  FROM pg_default_acl
)
SELECT CASE grantee WHEN 0 THEN '' ELSE pg_get_userbyid(grantee) END, privilege, object,
       CASE WHEN privilege ~ '^no ' THEN 'nothing'
            -- GRANT ... ON ALL TABLES reaches an extension's views, which take no writes.
            WHEN effect = 'watches' AND privilege NOT IN ('SELECT', 'EXECUTE') THEN 'nothing'
            WHEN effect IS DISTINCT FROM 'default' AND privilege IN (
              SELECT privilege_type FROM aclexplode(initial) AS open WHERE open.grantee = 0) THEN 'nothing'
            ELSE coalesce(effect, 'power') END
FROM granted, LATERAL (
  (SELECT grantee, privilege_type FROM aclexplode(acl) EXCEPT SELECT grantee, privilege_type FROM aclexplode(initial))
  UNION ALL
  (SELECT grantee, 'no ' || privilege_type FROM aclexplode(initial)
   EXCEPT SELECT grantee, 'no ' || privilege_type FROM aclexplode(acl))
) AS changed (grantee, privilege)
WHERE acl IS NOT NULL AND acl IS DISTINCT FROM initial
