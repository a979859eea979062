-- From the statements, since a table's own counters are seconds behind.
WITH deletes AS MATERIALIZED (
  SELECT lower(word[1]) AS name, sum(calls) AS calls
  FROM public.pg_stat_statements,
       regexp_matches(replace(query, '"', ''), '\mdelete\s+from\s+(?:only\s+)?(?:\w+\.)?(\w+)', 'gi') AS word
  WHERE rows > 0 AND pg_get_userbyid(userid) <> '{traffic}'
  GROUP BY 1
)
SELECT coalesce(pg_partition_root(c.oid), c.oid)::regclass::text, concat_ws(' ', sum(c.relfilenode::bigint), sum(d.calls))
FROM pg_class c LEFT JOIN deletes d ON d.name = lower(c.relname)
WHERE c.relkind IN ('r', 'p') AND c.oid >= 16384 AND c.relpersistence <> 't'
GROUP BY 1
