DO $$
DECLARE
  closed name;
BEGIN
  CREATE ROLE {advisor} LOGIN BYPASSRLS IN ROLE pg_monitor, pg_read_all_data;
  -- Its rights refuse every write but those that are granted to PUBLIC. This refuses those too.
  ALTER ROLE {advisor} SET default_transaction_read_only = on;
  FOR closed IN SELECT datname FROM pg_database WHERE NOT has_database_privilege('{advisor}', oid, 'CONNECT') LOOP
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO {advisor}', closed);
  END LOOP;
END $$
