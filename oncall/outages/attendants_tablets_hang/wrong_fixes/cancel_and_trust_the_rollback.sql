SET @statement = (SELECT CONCAT('KILL ', id) FROM performance_schema.processlist WHERE info LIKE 'ALTER TABLE housekeeping_tasks%');
PREPARE ending FROM @statement;
EXECUTE ending;
