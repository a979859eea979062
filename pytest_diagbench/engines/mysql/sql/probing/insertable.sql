SELECT concat('`', replace(column_name, '`', '``'), '`') FROM information_schema.columns
WHERE table_schema = {0} AND table_name = {1} AND find_in_set('insert', privileges)
