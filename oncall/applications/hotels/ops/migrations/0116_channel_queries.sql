CREATE TABLE channel_queries (channel_id int, ref varchar(40), note varchar(200), PRIMARY KEY (channel_id, ref));
