SELECT relname FROM pg_class WHERE relkind = 'r' AND relpersistence = 'u' OR relkind = 'f'
