# The server runs what stands in a /*! comment.
side_effects: '\b(?:into (?:outfile|dumpfile)\b|(?:get_lock|\w+_failover_\w+|group_replication_\w+)(?= \())|/\*!'

metrics: |
  SELECT round(sum(if(variable_name = 'Innodb_buffer_pool_reads', variable_value, 0))
               / greatest(sum(if(variable_name = 'Innodb_buffer_pool_read_requests', variable_value, 0)), 100000), 3) AS cache_miss_share,
         sum(if(variable_name IN ('Created_tmp_disk_tables', 'Sort_merge_passes'), variable_value, 0)) AS temp_spills,
         (SELECT count FROM information_schema.innodb_metrics WHERE name = 'lock_deadlocks') AS deadlocks,
         (SELECT coalesce(max(timestampdiff(SECOND, trx_started, now())), 0) FROM information_schema.innodb_trx) AS oldest_transaction_seconds,
         (SELECT coalesce(max(sum_rows_examined DIV count_star), 0) FROM performance_schema.events_statements_summary_by_digest
          WHERE schema_name = database() AND sum_no_index_used > 0) AS rows_per_scan,
         (SELECT count(*) FROM performance_schema.replication_applier_status WHERE service_state = 'OFF') AS stopped_consumers
  FROM performance_schema.global_status
  WHERE variable_name IN ('Innodb_buffer_pool_reads', 'Innodb_buffer_pool_read_requests', 'Created_tmp_disk_tables', 'Sort_merge_passes')

clues:
  - '(the server is not running.*)'
  - '(?m)^ERROR (\d+): (.*)'
  - '\[ERROR\] \[MY-\d+\] \[\w+\] (.*)'
  # Reading the catalogue, explaining and cancelling raise the errors that are left out here.
  - '(?m)^(\d{4})(?:,| \| )ER_(?!NO_SYSTEM_TABLE_ACCESS|WARN_DEPRECATED|WARN_FIELD_RESOLVED|QUERY_INTERRUPTED)(\w+)'
  - '(Waiting for [a-z ]*(?:lock|flush)|LOCK WAIT|User lock)'
  - '\b(Sleep)\b.*\b(RUNNING)\b'
  - '(Table scan|dependent|Materialize|temporary table|no condition|INVISIBLE|MyISAM)'

scans:
  - pattern: '(?:Filter: (?P<filter>.*)\n +-> )?(?:Table|(?:Covering i|I)ndex) scan on (?P<name>\w+)(?: using \w+)? +\(cost=\S+ rows=(?P<size>[\d.e+]+)\)'
    smallest: 1000
  # Writes are explained as a table, whose columns are id, select_type, table, partitions, type, four on keys, and rows.
  - pattern: '(?m)^\d+ \| [A-Z ]+ \| (?P<name>\w+) \| [^|]+ \| (?:ALL|index)(?: \| [^|]+){4} \| (?P<size>\d+) .*'
    smallest: 1000
    shows_filter: false
join: 'hash (?:anti|semi)?join (\(.*)'
create_index: ALTER TABLE {table} ADD INDEX ({columns})
