SELECT least(
  CAST(@@max_connections AS SIGNED) - count(*),
  CAST(coalesce((SELECT nullif(max(max_user_connections), 0) FROM mysql.user WHERE user = '{bystander}'),
                nullif(@@global.max_user_connections, 0), 100000) AS SIGNED) - sum(processlist_user <=> '{bystander}'))
FROM performance_schema.threads WHERE name = 'thread/sql/one_connection' AND processlist_id IS NOT NULL
