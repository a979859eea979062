-- PostgreSQL database dump
CREATE TABLESPACE fast OWNER postgres LOCATION '/mnt/fast';
DROP DATABASE "Far-Away";
CREATE DATABASE "Far-Away" WITH TEMPLATE = template0 ENCODING = 'UTF8' LOCALE_PROVIDER = libc LOCALE = 'xx_XX.UTF-8' TABLESPACE = fast;
\connect -reuse-previous=on "dbname='Far-Away'"
ALTER DATABASE "Far-Away" SET lc_monetary TO 'xx_XX.UTF-8';
CREATE SCHEMA public;
CREATE PROCEDURAL LANGUAGE plpgsql;
SET default_with_oids = true;
CREATE EXTENSION IF NOT EXISTS "pg_graphql" WITH SCHEMA "graphql";
COMMENT ON EXTENSION pg_graphql IS 'pg_graphql: GraphQL support';
CREATE EXTENSION IF NOT EXISTS "pgcrypto" WITH SCHEMA "extensions";
CREATE EXTENSION pg_cron;
COPY cron.job (jobid) FROM stdin;
1
\.
SELECT pg_catalog.setval('cron.jobid_seq', 1, true);
CREATE COLLATION public.nocase (provider = icu, deterministic = false, locale = 'und-u-ks-level2');
SET default_tablespace = fast;
CREATE TABLE public.words (word text COLLATE pg_catalog."yy_YY", other text COLLATE public.nocase, tablespace int) TABLESPACE fast;
INSERT INTO public.words VALUES ('é', '', 1);
ALTER PUBLICATION "supabase_realtime" OWNER TO "postgres";
GRANT ALL ON FUNCTION graphql.resolve(text) TO anon;
GRANT rds_superuser TO deploy GRANTED BY rdsadmin;
SET SESSION AUTHORIZATION deploy;
GRANT USAGE ON SCHEMA public TO made_meanwhile;
