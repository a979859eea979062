-- Even the administrator can't prepare a statement until there is room for one.
-- server: set max_prepared_stmt_count = 16382
SELECT concat('KILL ', id) INTO @statement FROM performance_schema.processlist WHERE user = 'labels';
PREPARE end_session FROM @statement;
EXECUTE end_session;
-- server: set max_prepared_stmt_count = 3000
