SELECT if(c.table_schema = '{database}', c.table_name, concat(c.table_schema, '.', c.table_name)),
       concat('`', replace(c.table_schema, '`', '``'), '`.`', replace(c.table_name, '`', '``'), '`'),
       t.table_type = 'VIEW',
       concat('`', replace(c.column_name, '`', '``'), '`'),
       {kind},
       c.column_type,
       c.is_nullable = 'YES',
       coalesce(nullif(c.generation_expression, ''), c.column_default),
       c.generation_expression <> '',
       c.extra LIKE '%auto_increment%',
       if(c.data_type LIKE '%char' OR c.data_type LIKE '%binary', c.character_maximum_length, NULL),
       if(c.data_type = 'decimal', c.numeric_scale, NULL),
       if(c.data_type = 'decimal',
          concat('0', repeat('9', c.numeric_precision - c.numeric_scale), if(c.numeric_scale, '.', ''),
                 repeat('9', c.numeric_scale)),
          concat(~0 >> (elt(field(c.data_type, 'tinyint', 'smallint', 'mediumint', 'int', 'bigint'), 57, 49, 41, 33, 1)
                        - (c.column_type LIKE '%unsigned%')))),
       '[]'
FROM information_schema.columns c
JOIN information_schema.tables t USING (table_schema, table_name)
WHERE c.table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
ORDER BY 1, c.ordinal_position
