-- A table's maps come with its first vacuum, and the cache of the catalog with a connection: both by chance.
SELECT sum(pg_database_size(oid) - (
    SELECT coalesce(sum((pg_stat_file(folder || name, true)).size), 0)
    FROM concat('base/', oid, '/') AS folder, pg_ls_dir(folder, true, false) AS name
    WHERE name ~ '_(fsm|vm)$|^pg_internal'
))
FROM pg_database
