SELECT least(
  current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - count(*),
  (SELECT rolconnlimit FROM pg_roles WHERE rolname = '{bystander}' AND rolconnlimit > 0)
    - count(*) FILTER (WHERE usename = '{bystander}'),
  (SELECT datconnlimit FROM pg_database WHERE datname = current_database() AND datconnlimit > 0)
    - count(*) FILTER (WHERE datname = current_database()))
FROM pg_stat_activity WHERE backend_type = 'client backend'
