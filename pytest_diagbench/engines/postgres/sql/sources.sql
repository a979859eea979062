-- A partitioned table stands for its partitions, but a table that others inherit from only for itself.
SELECT oid::regclass::text, CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || oid::regclass::text
FROM pg_class
WHERE relkind IN ('r', 'p') AND oid >= 16384 AND relpersistence <> 't' AND NOT relispartition
