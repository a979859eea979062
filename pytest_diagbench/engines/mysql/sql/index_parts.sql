(SELECT s.*, coalesce(concat('`', replace(column_name, '`', '``'), '`'), replace(expression, '\\''', '''')) AS part
 FROM information_schema.statistics s
 WHERE table_schema NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')) AS parts
