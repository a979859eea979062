postgres:
  code: |
    SELECT 'view', viewname::text, definition FROM pg_views WHERE schemaname = 'public'
    UNION ALL
    SELECT 'routine', proname, pg_get_functiondef(oid) FROM pg_proc
    WHERE pronamespace = 'public'::regnamespace AND prokind IN ('f', 'p') AND probin IS NULL
    UNION ALL
    SELECT 'trigger', tgrelid::regclass::text, tgfoid::regproc::text FROM pg_trigger WHERE NOT tgisinternal
  tables: |
    SELECT c.relname, c.reltuples::bigint,
           string_agg(a.attname, ',') FILTER (WHERE t.typcategory IN ('N', 'S', 'D', 'B', 'E') AND a.attname = quote_ident(a.attname)),
           string_agg(a.attname, ',') FILTER (WHERE a.attnum IN (SELECT indkey[0] FROM pg_index WHERE indrelid = c.oid AND indpred IS NULL))
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 JOIN pg_type t ON t.oid = a.atttypid
    WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r' AND c.relname = quote_ident(c.relname)
    GROUP BY c.oid ORDER BY 2 DESC, 1
  indexes: |
    SELECT quote_ident(indexrelname), relname, pg_relation_size(indexrelid), idx_scan
    FROM pg_stat_user_indexes JOIN pg_index USING (indexrelid) JOIN (SELECT oid AS indexrelid, relispartition FROM pg_class) c USING (indexrelid)
    WHERE schemaname = 'public' AND NOT (indisunique OR indisexclusion OR relispartition) ORDER BY 1
  create: CREATE INDEX CONCURRENTLY {name} ON {table} ({columns})
  drop: DROP INDEX CONCURRENTLY {name}
mysql:
  code: |
    SELECT 'view', table_name, view_definition FROM information_schema.views WHERE table_schema = database()
    UNION ALL
    SELECT 'routine', routine_name, routine_definition FROM information_schema.routines WHERE routine_schema = database()
    UNION ALL
    SELECT 'trigger', event_object_table, action_statement FROM information_schema.triggers WHERE trigger_schema = database()
  tables: |
    SELECT t.table_name, t.n_rows,
           (SELECT group_concat(column_name) FROM information_schema.columns c
            WHERE c.table_schema = database() AND c.table_name = t.table_name AND data_type NOT RLIKE 'text|blob|json'
              AND coalesce(character_maximum_length, 0) < 300),
           (SELECT group_concat(column_name) FROM information_schema.statistics s
            WHERE s.table_schema = database() AND s.table_name = t.table_name AND seq_in_index = 1)
    FROM mysql.innodb_table_stats t WHERE database_name = database() AND n_rows >= 500 ORDER BY 2 DESC, 1
  # An index that leads with a foreign key's first column may be that key's own.
  indexes: |
    SELECT s.index_name, s.table_name, (z.stat_value + 1) * @@innodb_page_size, u.count_read
    FROM information_schema.statistics s
    JOIN mysql.innodb_index_stats z ON (z.database_name, z.table_name, z.index_name, z.stat_name) = (database(), s.table_name, s.index_name, 'n_leaf_pages')
    JOIN performance_schema.table_io_waits_summary_by_index_usage u ON (u.object_schema, u.object_name, u.index_name) = (database(), z.table_name, z.index_name)
    WHERE s.table_schema = database() AND s.seq_in_index = 1 AND s.non_unique
      AND (s.table_name, coalesce(s.column_name, '')) NOT IN (SELECT table_name, column_name FROM information_schema.key_column_usage
                                                              WHERE table_schema = database() AND referenced_table_name IS NOT NULL AND ordinal_position = 1)
    ORDER BY 1
  create: CREATE INDEX {name} ON `{table}` ({columns}) ALGORITHM = INPLACE LOCK = NONE
  drop: DROP INDEX `{name}` ON `{table}`
