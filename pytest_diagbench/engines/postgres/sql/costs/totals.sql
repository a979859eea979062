SELECT sum(blks_hit + blks_read), pg_current_wal_insert_lsn() - '0/0', sum(temp_bytes),
       sum(tup_returned + tup_fetched + tup_inserted + tup_updated + tup_deleted),
       (SELECT coalesce(sum(shared_blks_hit + shared_blks_read), 0) FROM public.pg_stat_statements(false) WHERE toplevel),
       concat(max(stats_reset), (SELECT stats_reset FROM public.pg_stat_statements_info))
FROM pg_catalog.pg_stat_database
