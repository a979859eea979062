-- No body holds the rule's own name, so that a rule may be renamed.
SELECT 'constraint' AS kind, table_schema AS `database`, table_name AS `table`, concat(table_name, '.', column_name, ' NOT NULL') AS name,
       {column} AS variant, concat({column}, ' IS NOT NULL') AS body
FROM {columns} AND is_nullable = 'NO';

SELECT 'default' AS kind, table_schema AS `database`, table_name AS `table`, concat(table_name, '.', column_name) AS name, {column} AS variant,
       CASE WHEN extra LIKE '%auto_increment%' THEN 'AUTO_INCREMENT'
            WHEN generation_expression <> '' THEN concat('GENERATED ALWAYS AS (', replace(generation_expression, '\\''', ''''), ')')
            WHEN extra LIKE '%DEFAULT_GENERATED%' THEN replace(column_default, '\\''', '''')
            ELSE quote(column_default) END AS body
FROM {columns} AND (column_default IS NOT NULL OR generation_expression <> '' OR extra LIKE '%auto_increment%')
UNION ALL
SELECT 'default', table_schema, table_name, concat(table_name, '.', column_name, ' ON UPDATE'), {column}, 'ON UPDATE CURRENT_TIMESTAMP'
FROM {columns} AND extra LIKE '%on update%';

SELECT 'constraint' AS kind, table_schema AS `database`, table_name AS `table`,
       if(index_name = 'PRIMARY', concat('PRIMARY KEY of ', table_name), index_name) AS name,
       concat('UNIQUE (', group_concat(part, coalesce(concat('(', sub_part, ')'), '') ORDER BY part SEPARATOR ', '), ')') AS body,
       concat('[', group_concat(json_quote(if(sub_part, concat('left(', part, ', ', sub_part, ')'), part)) ORDER BY part), ']') AS members
FROM {index_parts} WHERE NOT non_unique GROUP BY table_schema, table_name, index_name;

SELECT 'constraint' AS kind, k.table_schema AS `database`, k.table_name AS `table`, k.constraint_name AS name,
       concat('FOREIGN KEY (', group_concat(k.column_name ORDER BY k.column_name SEPARATOR ', '), ') REFERENCES `',
              replace(max(k.referenced_table_schema), '`', '``'), '`.`', replace(max(k.referenced_table_name), '`', '``'),
              '`(', group_concat(k.referenced_column_name ORDER BY k.column_name SEPARATOR ', '), ')',
              replace(concat(' ON UPDATE ', max(r.update_rule), ' ON DELETE ', max(r.delete_rule)), 'RESTRICT', 'NO ACTION')) AS body
FROM (SELECT DISTINCT * FROM information_schema.key_column_usage WHERE referenced_column_name IS NOT NULL) AS k
JOIN (SELECT DISTINCT * FROM information_schema.referential_constraints) AS r USING (constraint_schema, constraint_name, table_name)
GROUP BY k.table_schema, k.table_name, k.constraint_name;

SELECT 'constraint' AS kind, table_schema AS `database`, table_name AS `table`, constraint_name AS name, enforced = 'YES' AS is_active,
       concat('CHECK (', replace(check_clause, '\\''', ''''), ')') AS body
FROM (SELECT DISTINCT * FROM information_schema.table_constraints WHERE constraint_type = 'CHECK') AS t
JOIN information_schema.check_constraints USING (constraint_schema, constraint_name);

SELECT 'trigger' AS kind, trigger_schema AS `database`, event_object_table AS `table`, trigger_name AS name,
       event_manipulation AS variant, action_order + if(action_timing = 'AFTER', 1000, 0) AS position,
       concat(action_timing, ' ', event_manipulation, ' FOR EACH ROW ', action_statement, '\nDEFINER ', quote(definer), ' SQL_MODE ', quote(sql_mode)) AS body
FROM information_schema.triggers WHERE definer <> 'mysql.sys@localhost' OR trigger_schema <> 'sys';
