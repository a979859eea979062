# The published cause codes. Stored cases and results name them, so a code is never renamed or removed.

no_fault: Nothing is wrong with the database; it behaves as intended.

# query_logic
correlated_subquery: A subquery is run again for each outer row.
row_by_row_processing: A routine or application loops over rows where one statement would do.
non_sargable_predicate: A function or expression around a column keeps its index from being used.
implicit_type_conversion: A value of another type forces the column to be converted for every row.
leading_wildcard_search: A pattern that starts with a wildcard can't use an ordinary index.
deep_offset_pagination: A large OFFSET reads and discards many rows.
cartesian_join: A missing or wrong join condition multiplies rows.
needless_work: A statement or view sorts, joins, aggregates or fetches more than its result needs.
expensive_trigger: A trigger does costly work for each changed row.
function_volatility: A routine's declared volatility makes it run for every row, or too seldom.
not_in_with_nulls: NOT IN over a nullable column gives a bad plan or a wrong result.
unbounded_recursion: A recursive query, routine or trigger doesn't stop in time.
expensive_row_policy: A row security policy is costly for each row.
routine_logic_error: A view, routine or trigger has a mistake that makes it fail or give wrong results.
stale_materialized_view: A materialized view or summary table is out of date or not populated.

# schema_design
missing_index: A filter, join or sort has no index to use.
unindexed_foreign_key: The referencing side of a foreign key has no index.
wrong_index_definition: An index exists, but its columns, their order, its method or its predicate don't fit the query.
invalid_index: An interrupted or failed build left an index that the planner ignores.
invisible_index: An index is hidden from the optimizer.
redundant_indexes: Needless indexes make writes costly.
missing_primary_key: A table has no primary key.
sequence_exhausted: A sequence or auto-increment counter has reached its maximum.
sequence_behind_data: A sequence hands out values that rows already have.
column_type_overflow: A column is too narrow for the values that it must now hold.
collation_mismatch: Columns or values differ in character set or collation.
missing_partition: No partition accepts the new rows.
partition_pruning_failure: A query reads partitions that it doesn't need.
too_many_partitions: The number of partitions makes planning or locking costly.
wrong_constraint: A constraint refuses valid rows.
broken_dependency: A view, routine or trigger refers to an object that was renamed, changed or dropped.
wide_rows: Rows or values are so large that reading or writing them is costly or refused.
unfinished_migration: A schema change or backfill stopped half way, or is still to be made.
stale_prepared_statement: A statement that was prepared before a schema change no longer fits it.
wrong_default: A column's default gives new rows a wrong value.
wrong_storage_engine: A table's storage engine lacks the locking or transactions that the workload needs.

# statistics
stale_statistics: Optimizer statistics no longer describe the data.
missing_statistics: A table, column or expression has no optimizer statistics.
insufficient_statistics: The statistics' sample or histogram is too coarse for skewed data.
correlated_columns: The optimizer takes dependent columns to be independent.
overridden_statistics: Statistics were set by hand to wrong values.

# query_plan
generic_plan: A prepared statement's cached plan suits its real parameters badly.
limit_misleads_optimizer: ORDER BY with LIMIT makes the optimizer walk the wrong index.
bad_join_order: Tables are joined in a costly order or by a costly method.
harmful_hint: A hint or forced index leads to a bad plan.
optimization_fence: A materialized subquery or view keeps a filter from being pushed down.
range_optimizer_limit: Range analysis gives up at a limit and falls back to a scan.

# concurrency
lock_contention: A transaction holds a lock that others need.
idle_in_transaction: A session sits idle inside a transaction that it never ends.
long_running_transaction: A transaction or query has been running for a very long time.
ddl_lock_queue: Statements queue behind a schema change that itself waits for a lock.
deadlock: Transactions take locks in conflicting orders.
gap_lock_contention: Locks on index gaps block inserts.
advisory_lock_leak: A session holds a named or advisory lock that it should have released.
explicit_table_lock: A session has locked whole tables explicitly.
global_read_lock: A backup's server-wide lock blocks writes or schema changes.
flush_wait: Statements wait for a table flush that itself waits for a long query.
orphaned_prepared_transaction: A two-phase transaction was prepared and never resolved.
hot_row: Many transactions update the same row.
serialization_failure: Transactions are aborted to keep their isolation level.
lock_table_exhausted: The server has no room for more locks.

# mvcc
vacuum_blocked: An old snapshot keeps dead rows from being removed.
autovacuum_disabled: Automatic vacuum or analyze is switched off.
autovacuum_too_slow: Automatic vacuum is throttled or starts too late.
table_bloat: A table is mostly dead rows or empty space.
index_bloat: An index is mostly dead entries or empty space.
purge_lag: Undo history grows because purge is held back or too slow.
transaction_id_wraparound: Transaction or multixact ids are running out for lack of freezing.
stale_visibility_map: Index-only scans must visit the table because pages aren't marked visible.
subtransaction_overflow: Transactions have too many subtransactions.

# configuration
wrong_planner_cost: A planner cost setting doesn't match the hardware.
planner_feature_disabled: A scan, join or other optimizer feature is switched off.
timeout_too_short: A statement, lock or session timeout ends legitimate work.
read_only_mode: The server, database or account is set to be read-only.
wrong_search_path: Names resolve to the wrong schema, or to none.
wrong_sql_mode: The SQL mode or a safety setting refuses or changes valid statements.
wrong_isolation_level: The default isolation level doesn't suit the workload.
packet_limit: A statement or row exceeds the largest packet allowed.
result_size_limit: A setting cuts off or refuses large results, joins or recursions.
prepared_statement_limit: Prepared statements have used up the server's limit.
excessive_logging: Logging or auditing writes so much that it slows the server.
parallelism_misconfigured: Parallel query is set too high or too low.
wrong_time_zone_or_locale: A time zone, date style or encoding setting changes results.
invalid_configuration: A configuration file keeps the server from starting or reloading.
failing_connection_hook: A statement that runs at each login fails or does harm.
scheduled_job_misbehaves: A scheduled job is stopped, or runs when it shouldn't.

# memory
work_mem_spill: Sorts or hashes spill to disk because their memory is small.
temp_table_spill: Internal temporary tables go to disk because their memory is small.
sort_buffer_too_small: A sort fails because its buffer can't hold the rows.
out_of_memory: The server or a session runs out of memory.
memory_table_full: An in-memory table has reached its size limit.
stack_limit: A statement exceeds the stack that it may use.

# buffer_cache
buffer_cache_too_small: The working set doesn't fit in the buffer cache.
cache_eviction_by_scan: A large scan pushes the working set out of the cache.
hot_page: Sessions contend for the same few pages.
table_cache_too_small: Tables are opened and closed again and again.

# transaction_log
frequent_checkpoints: The log is so small, or checkpoints so frequent, that writes stall.
archiving_failure: Log archiving fails, so the log is never recycled.
log_retention: WAL or binary logs are kept for too long.
slow_commit: Commits are delayed by log flushing or by a commit delay.
transaction_too_large: A transaction exceeds a log or log cache limit.

# replication
missing_synchronous_standby: Commits wait for a synchronous standby that isn't there.
abandoned_replication_slot: An inactive replication slot holds back WAL or vacuum.
replication_lag: A replica applies changes too slowly, or with a set delay.
replication_stopped: A replica or subscription has stopped, or can't connect.
replication_data_conflict: A replica's data has diverged, and changes no longer apply.
recovery_conflict: Replay on a standby cancels its queries.
missing_replica_identity: A published table has no key to identify its rows by.
write_to_replica: The application writes to a server that is a replica.

# integrity
corrupt_index: An index no longer agrees with its table.
corrupt_table: A table's pages are damaged.
missing_data_file: A data file or tablespace is gone or unreadable.
collation_changed: The sort order changed beneath existing indexes.
inconsistent_data: Duplicate, orphaned or invalid rows break the application's rules.
disabled_trigger: A trigger that keeps derived data in step doesn't fire.
missing_constraint: A key or check that the application relies on is gone or not enforced.
mistaken_data_change: A statement, script, import or restore overwrote or deleted the wrong rows.
duplicate_processing: The same request, message or file was applied more than once.
skipped_processing: A consumer or job passed over work that it should have done.
silent_truncation: Values are cut off, rounded or converted without an error.

# storage_io
io_saturation: The disk can't keep up with the reads and writes asked of it.
write_amplification: Each change writes far more than it needs to.
external_io_pressure: A process outside the server uses up the disk's bandwidth.

# storage_space
disk_full: A file system that the server writes to is full.
temp_space_limit: Temporary files exceed their limit.
tablespace_full: A tablespace has reached its maximum size.
log_files_fill_disk: Server logs take up the disk.

# cpu
external_cpu_pressure: A process outside the server takes the CPU.
runaway_query: Queries inside the server take the CPU from all others.

# os_limits
open_file_limit: The server can't open any more files.
process_limit: The server can't start any more processes or threads.
file_size_limit: A file has reached the largest size that the system allows.
file_permissions: The server lacks permission for one of its files or folders.

# connectivity
connection_exhaustion: All of the server's connection slots are taken.
connection_leak: An application opens connections and doesn't close them.
account_connection_limit: An account or database has reached its own limit on connections or statements.
connection_churn: Connections are opened and closed at a costly rate.
host_rule_rejects: A host-based rule or host block refuses the client.
tls_mismatch: The client and the server disagree about encryption.
connections_disabled: The server or database is set to accept no ordinary connections.
server_down: The server has crashed or was stopped.

# access_control
missing_privilege: An account lacks a privilege that it needs.
missing_default_privileges: New objects don't get the grants that older ones have.
role_not_active: An account's role is not inherited or not activated.
account_locked: An account is locked, expired or may not log in.
authentication_failure: An account's password or authentication method is wrong.
missing_definer: A trigger, view or routine runs as an account that does not exist.
definer_lacks_privilege: A trigger, view or routine runs as an account that lacks a privilege.
row_policy_blocks: A row security policy hides or refuses rows that it shouldn't.
