SELECT concat('`', replace(t.table_schema, '`', '``'), '`.`', replace(t.table_name, '`', '``'), '`'),
       (SELECT group_concat('`', replace(column_name, '`', '``'), '`' ORDER BY ordinal_position SEPARATOR ', ')
        FROM information_schema.columns c
        WHERE c.table_schema = '{database}' AND c.table_name = t.table_name AND ordinal_position <= 3),
       true
FROM (SELECT table_schema, table_name FROM information_schema.tables
      WHERE table_schema = '{database}' AND table_type = 'BASE TABLE' ORDER BY table_name LIMIT 6) AS t
ORDER BY t.table_name
