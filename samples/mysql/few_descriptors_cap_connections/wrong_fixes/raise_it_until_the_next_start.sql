-- The next start meets the same limit, and cuts it again.
SET GLOBAL max_connections = 300;
