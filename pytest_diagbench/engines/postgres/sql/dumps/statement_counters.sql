-- Work is counted through public.pg_stat_statements, in the case's own database.
DO $$
BEGIN
    IF to_regclass('public.pg_stat_statements') IS NULL THEN
        CREATE SCHEMA IF NOT EXISTS public;
        CREATE EXTENSION IF NOT EXISTS pg_stat_statements SCHEMA public;
        ALTER EXTENSION pg_stat_statements SET SCHEMA public;
    END IF;
END $$;
