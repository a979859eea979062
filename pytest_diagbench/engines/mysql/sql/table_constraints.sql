SELECT concat('`', replace(db, '`', '``'), '`.`', replace(tb, '`', '``'), '`'), name, kind, definition,
       concat('`', replace(parent_db, '`', '``'), '`.`', replace(parent_tb, '`', '``'), '`'),
       concat('`', replace(col, '`', '``'), '`'), concat('`', replace(parent_col, '`', '``'), '`')
FROM (
  SELECT s.table_schema AS db, s.table_name AS tb, s.index_name AS name,
         if(s.index_name = 'PRIMARY', 'primary', 'unique') AS kind,
         (SELECT concat('UNIQUE (', group_concat(
                   coalesce(concat('`', o.column_name, '`', coalesce(concat('(', o.sub_part, ')'), '')), o.expression)
                   ORDER BY o.seq_in_index SEPARATOR ', '), ')')
          FROM information_schema.statistics o
          WHERE (o.table_schema, o.table_name, o.index_name) = (s.table_schema, s.table_name, s.index_name)) AS definition,
         NULL AS parent_db, NULL AS parent_tb, coalesce(s.column_name, c.column_name) AS col, NULL AS parent_col,
         s.seq_in_index AS place
  FROM information_schema.statistics s
  LEFT JOIN information_schema.columns c
    ON (c.table_schema, c.table_name) = (s.table_schema, s.table_name)
       AND locate(concat('`', replace(c.column_name, '`', '``'), '`'), s.expression COLLATE utf8mb3_bin)
  WHERE s.non_unique = 0
  UNION ALL
  SELECT k.table_schema, k.table_name, k.constraint_name, 'foreign',
         concat('ON UPDATE ', r.update_rule, ' ON DELETE ', r.delete_rule),
         k.referenced_table_schema, k.referenced_table_name, k.column_name, k.referenced_column_name, k.ordinal_position
  FROM information_schema.key_column_usage k
  JOIN information_schema.referential_constraints r USING (constraint_schema, table_name, constraint_name)
  WHERE k.referenced_table_name IS NOT NULL
  UNION ALL
  SELECT t.table_schema, t.table_name, t.constraint_name, 'check',
         concat('CHECK (', replace(c.check_clause, '\\''', ''''), ')'), NULL, NULL, NULL, NULL, 0
  FROM information_schema.table_constraints t
  JOIN information_schema.check_constraints c USING (constraint_schema, constraint_name)
  WHERE t.constraint_type = 'CHECK' AND t.enforced = 'YES'
) AS rules
WHERE db NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
ORDER BY 1, 2, 3, place
