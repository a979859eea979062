-- A temporary table on disk lives in the buffer pool, so it is among the page reads.
-- The status variable for the log's position lags, which would charge one endpoint's bytes to the next.
SELECT sum(if(variable_name = 'Innodb_buffer_pool_read_requests', variable_value, 0)),
       (SELECT storage_engines ->> '$.InnoDB.LSN' FROM performance_schema.log_status),
       (SELECT sum(sum_number_of_bytes_write) FROM performance_schema.file_summary_by_event_name
        WHERE event_name IN ('wait/io/file/sql/io_cache', 'wait/io/file/sql/hash_join')),
       (SELECT coalesce(sum(variable_value), 0) FROM performance_schema.status_by_user
        WHERE user <> 'diagbench'
          AND (variable_name LIKE 'Handler\_read\_%' OR variable_name IN ('Handler_write', 'Handler_update', 'Handler_delete'))),
       sum(if(variable_name LIKE 'Innodb\_rows\_%', variable_value, 0))
FROM performance_schema.global_status
