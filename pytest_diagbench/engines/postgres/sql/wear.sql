SELECT relid::regclass::text, n_tup_ins + n_tup_upd + n_tup_del,
       pg_total_relation_size(relid) / current_setting('block_size')::int
FROM pg_stat_user_tables
