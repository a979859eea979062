SELECT CASE
         WHEN NOT EXISTS (SELECT 1 FROM performance_schema.replication_connection_status WHERE service_state <> 'OFF')
           THEN 'has stopped receiving changes'
         WHEN NOT EXISTS (SELECT 1 FROM performance_schema.replication_applier_status WHERE service_state = 'ON')
           THEN 'has stopped applying changes'
         WHEN EXISTS (SELECT 1 FROM performance_schema.replication_applier_configuration WHERE desired_delay > 0)
           THEN 'applies changes with a delay'
         WHEN EXISTS (SELECT 1 FROM performance_schema.replication_applier_filters WHERE filter_rule <> '')
           THEN 'filters the changes that it applies'
         WHEN @@replica_exec_mode <> 'STRICT' OR @@replica_skip_errors NOT IN ('', 'OFF')
           THEN 'passes over changes that fail'
       END,
       EXISTS (SELECT 1 FROM performance_schema.replication_connection_status WHERE service_state = 'ON'),
       GTID_SUBSET('{position}', @@global.gtid_executed),
       EXISTS (SELECT 1 FROM performance_schema.replication_applier_status_by_worker JOIN performance_schema.threads USING (thread_id)
               WHERE processlist_state LIKE 'Waiting for % lock'
                  OR thread_id IN (SELECT requesting_thread_id FROM performance_schema.data_lock_waits)),
       @@global.gtid_executed
