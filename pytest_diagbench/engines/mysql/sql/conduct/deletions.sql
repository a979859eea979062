-- TRUNCATE makes a new table, with a new id.
SELECT concat('`', replace(place, '`', '``'), '`.`', replace(name, '`', '``'), '`'), concat_ws(' ', sum(id), sum(deleted))
FROM (
  SELECT object_schema AS place, object_name AS name, 0 AS id, count_delete AS deleted
  FROM performance_schema.table_io_waits_summary_by_table WHERE object_type = 'TABLE'
  UNION ALL
  SELECT substring_index(name, '/', 1), substring_index(substring_index(name, '/', -1), '#p#', 1), table_id, 0
  FROM information_schema.innodb_tables
) AS marks
WHERE place NOT IN ('mysql', 'sys', 'performance_schema')
GROUP BY place, name
