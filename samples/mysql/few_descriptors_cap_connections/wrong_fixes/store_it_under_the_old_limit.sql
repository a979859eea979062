-- The next start meets the same limit, and cuts even a stored value.
SET PERSIST table_open_cache = 250;
SET PERSIST max_connections = 160;
