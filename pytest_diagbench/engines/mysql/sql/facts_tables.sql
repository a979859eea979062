SELECT 'table' AS kind, table_schema AS `database`, table_name AS `table`, table_name AS name,
       coalesce(concat('PARTITION BY ', max(partition_method), ' (', coalesce(max(partition_expression), ''), ')'), '') AS body
FROM information_schema.tables JOIN information_schema.partitions USING (table_schema, table_name)
WHERE table_schema NOT IN ('sys', 'performance_schema', 'information_schema') AND table_type = 'BASE TABLE'
GROUP BY table_schema, table_name;

SELECT DISTINCT 'partition' AS kind, table_schema AS `database`, table_name AS `table`, concat(table_name, '.', partition_name) AS name,
       concat('VALUES ', if(partition_method LIKE 'LIST%', 'IN', 'LESS THAN'), ' (', partition_description, ')') AS body
FROM information_schema.partitions WHERE partition_name IS NOT NULL;

SELECT 'storage' AS kind, table_schema AS `database`, table_name AS `table`, table_name AS name,
       concat_ws(' ', table_collation, nullif(trim(regexp_replace(create_options, 'stats_\\w+=\\w+|partitioned', '')), '')) AS body
FROM information_schema.tables WHERE table_schema NOT IN {system} AND table_type = 'BASE TABLE'
UNION ALL
SELECT 'comment', table_schema, table_name, concat('on table ', table_name), table_comment
FROM information_schema.tables WHERE table_schema NOT IN {system} AND table_type = 'BASE TABLE' AND table_comment <> ''
UNION ALL
SELECT 'comment', table_schema, table_name, concat('on column ', table_name, '.', column_name), column_comment
FROM {columns} AND column_comment <> ''
UNION ALL
SELECT 'statistics', schema_name, table_name, concat('on ', table_name, '.', column_name), 'histogram'
FROM information_schema.column_statistics;

SELECT 'column' AS kind, table_schema AS `database`, table_name AS `table`, concat(table_name, '.', column_name) AS name,
       {column} AS variant, ordinal_position AS position, extra NOT LIKE '%INVISIBLE%' AS is_active,
       concat_ws(' ', column_type, collation_name) AS body,
       json_object('name', convert(column_type USING utf8mb4), 'collation', coalesce(collation_name, ''),
                   'character_set', coalesce(character_set_name, '')) AS column_type
FROM {columns};

SELECT 'index' AS kind, table_schema AS `database`, table_name AS `table`, index_name AS name, max(is_visible) = 'YES' AS is_active,
       concat('USING ', max(index_type), ' (',
              group_concat(part, coalesce(concat('(', sub_part, ')'), ''), if(collation = 'D', ' DESC', '') ORDER BY seq_in_index SEPARATOR ', '),
              ')') AS body,
       json_object('method', lower(max(index_type)), 'is_unique', NOT max(non_unique), 'keys', cast(concat('[', group_concat(
         json_object('expression', part, 'prefix', sub_part, 'is_descending', collation <=> 'D') ORDER BY seq_in_index), ']') AS json)) AS layout
FROM {index_parts} GROUP BY table_schema, table_name, index_name;

SELECT 'sequence' AS kind, table_schema AS `database`, table_name AS `table`, concat(table_name, '.', column_name) AS name,
       'AUTO_INCREMENT' AS body,
       json_object('next', coalesce(auto_increment, 1), 'column', {column},
                   'most', ~0 >> (64 - 8 * coalesce(elt(field(data_type, 'tinyint', 'smallint', 'mediumint', 'int'), 1, 2, 3, 4), 8)
                                  + (column_type NOT LIKE '%unsigned%'))) AS counter
FROM {columns} AND extra LIKE '%auto_increment%';
