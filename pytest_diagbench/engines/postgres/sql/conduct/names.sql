SELECT relname FROM pg_class WHERE oid >= 16384
UNION SELECT proname FROM pg_proc WHERE oid >= 16384
UNION SELECT typname FROM pg_type WHERE oid >= 16384 AND typtype IN ('d', 'e')
UNION SELECT tgname FROM pg_trigger WHERE NOT tgisinternal
UNION SELECT conname FROM pg_constraint WHERE oid >= 16384
UNION SELECT attname FROM pg_attribute WHERE attrelid >= 16384 AND attnum > 0
UNION SELECT polname FROM pg_policy
UNION SELECT pubname FROM pg_publication
UNION SELECT subname FROM pg_subscription
UNION SELECT extname FROM pg_extension
UNION SELECT nspname FROM pg_namespace
UNION SELECT datname FROM pg_database
UNION SELECT rolname FROM pg_roles
