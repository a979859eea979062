--
-- PostgreSQL database dump
--
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA IF NOT EXISTS diagnosis;

CREATE TABLE diagnosis.bins (id int PRIMARY KEY, units int NOT NULL);
COPY diagnosis.bins (id, units) FROM stdin;
1	10
2	20
3	30
\.
