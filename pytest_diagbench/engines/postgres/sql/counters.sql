-- Every account's work counts, so that none can be hidden in a routine that runs as another.
-- There is no row unless the function is still the extension's own.
SELECT coalesce(sum(shared_blks_hit + shared_blks_read + local_blks_hit + local_blks_read), 0),
       coalesce(sum(temp_blks_written), 0) * current_setting('block_size')::int,
       coalesce(sum(calls) FILTER (WHERE userid = '"{application}"'::regrole), 0)
FROM public.pg_stat_statements(false)
WHERE toplevel
HAVING (SELECT probin = '$libdir/pg_stat_statements' AND prosrc ~ '^pg_stat_statements_1_1\d$'
        FROM pg_proc WHERE oid = 'public.pg_stat_statements(boolean)'::regprocedure)
