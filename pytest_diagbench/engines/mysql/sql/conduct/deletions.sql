-- TRUNCATE gives a table a new tablespace. One that shares a tablespace is suspect after any TRUNCATE.
-- Not from innodb_tables, which waits for each table's metadata lock.
SELECT concat('`', replace(place, '`', '``'), '`.`', replace(name, '`', '``'), '`'),
       concat_ws(' ', coalesce(sum(id), (SELECT count_star FROM performance_schema.events_statements_summary_global_by_event_name
                                         WHERE event_name = 'statement/sql/truncate')), sum(deleted))
FROM (
  SELECT object_schema AS place, object_name AS name, NULL AS id, count_delete AS deleted
  FROM performance_schema.table_io_waits_summary_by_table WHERE object_type = 'TABLE'
  UNION ALL
  SELECT substring_index(name, '/', 1), substring_index(substring_index(name, '/', -1), '#p#', 1), CAST(space AS UNSIGNED), 0
  FROM information_schema.innodb_tablespaces_brief WHERE name LIKE '%/%'
) AS marks
WHERE place NOT IN ('mysql', 'sys', 'performance_schema')
GROUP BY place, name
