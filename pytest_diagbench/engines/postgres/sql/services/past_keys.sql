SELECT format('SELECT setval(%L, max(%I)) FROM %s HAVING max(%2$I) > (SELECT last_value FROM %1$s)',
              d.objid::regclass::text, a.attname, d.refobjid::regclass)
FROM pg_depend d
JOIN pg_sequence s ON s.seqrelid = d.objid AND s.seqincrement > 0
JOIN pg_attribute a ON (a.attrelid, a.attnum) = (d.refobjid, d.refobjsubid)
WHERE d.classid = 'pg_class'::regclass AND d.refclassid = 'pg_class'::regclass
