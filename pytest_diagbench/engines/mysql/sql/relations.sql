SELECT if(c.table_schema = '{database}', c.table_name, concat(c.table_schema, '.', c.table_name)),
       concat(sys.quote_identifier(c.table_schema), '.', sys.quote_identifier(c.table_name)),
       r.table_name IS NOT NULL,
       sys.quote_identifier(c.column_name),
       {kind},
       c.generation_expression = '' AND c.extra NOT LIKE '%auto_increment%' AND k.column_name IS NULL
FROM information_schema.columns c
JOIN information_schema.tables t USING (table_schema, table_name)
LEFT JOIN (SELECT DISTINCT table_schema, table_name, column_name FROM information_schema.key_column_usage) k
  USING (table_schema, table_name, column_name)
LEFT JOIN (SELECT DISTINCT unique_constraint_schema AS table_schema, referenced_table_name AS table_name
           FROM information_schema.referential_constraints) r USING (table_schema, table_name)
WHERE t.table_type = 'BASE TABLE' AND c.table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
ORDER BY 1, c.ordinal_position
