-- Not the files' sizes, which grow in large steps and never shrink.
SELECT sum(stat_value) * @@innodb_page_size FROM mysql.innodb_index_stats
WHERE stat_name = 'n_leaf_pages' AND database_name NOT IN ('mysql', 'sys')
