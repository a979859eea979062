-- A table that was copied or filled has the statistics of an empty one, until InnoDB gets round to it.
SELECT s.table_name FROM mysql.innodb_table_stats s
JOIN information_schema.innodb_tablespaces f ON f.name = CONVERT(concat(s.database_name, '/', s.table_name) USING utf8mb3)
WHERE s.n_rows = 0 AND f.file_size > 131072 AND s.last_update > now() - INTERVAL 1 MINUTE
