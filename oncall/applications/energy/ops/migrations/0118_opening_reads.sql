-- SW-19
CREATE TABLE opening_reads (message_ref text PRIMARY KEY, mpan bigint NOT NULL, read_on date NOT NULL, day_read int NOT NULL, night_read int NOT NULL);
CREATE TABLE switch_staging AS TABLE opening_reads WITH NO DATA;
