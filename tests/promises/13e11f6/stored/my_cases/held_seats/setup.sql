CREATE TABLE shows (id int PRIMARY KEY, title text NOT NULL);
INSERT INTO shows VALUES (1, 'Tosca'), (2, 'Carmen');
SELECT pg_stat_force_next_flush();
VACUUM ANALYZE;
