CASE
  WHEN c.column_type = 'tinyint(1)' THEN 'boolean'
  WHEN c.data_type = 'decimal' THEN 'decimal'
  WHEN c.data_type IN ('tinyint', 'smallint', 'mediumint', 'int', 'bigint') THEN 'number'
  WHEN c.data_type IN ('float', 'double') THEN 'float'
  WHEN c.data_type LIKE '%char' OR c.data_type LIKE '%text' THEN 'text'
  WHEN c.data_type IN ('date', 'datetime', 'timestamp') THEN 'date'
  WHEN c.data_type = 'time' THEN 'time'
  WHEN c.data_type IN ('enum', 'set', 'json', 'year') THEN 'other'
  ELSE 'binary'
END
