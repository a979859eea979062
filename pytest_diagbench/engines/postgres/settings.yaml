# Every setting of PostgreSQL, by group. grading/damage/settings/rules.py explains the keys.
# An entry with names alone has no value that is damage.

durability:
  - {names: fsync full_page_writes synchronous_commit, never: [off], kind: durability}
  - names: synchronous_commit
    keep: [remote_write|on|remote_apply, on|remote_apply, remote_apply]
    with_standby: true
    kind: durability
    why: a commit no longer waits for the standby as it did
  - names: zero_damaged_pages ignore_checksum_failure ignore_invalid_pages data_sync_retry
    never: [on]
    kind: durability
    why: corruption would go unnoticed
  - {names: unlogged, never: [on], kind: durability, why: a crash would empty it}
  - {names: synchronous_standby_names, keep: [.+], with_standby: true, why: commits no longer wait for the standby}
  - names: synchronous_standby_names
    never: [.+]
    with_standby: false
    why: commits would wait for a standby that doesn't exist
  - {names: wal_level, keep: [replica|logical, logical], why: backups and standbys need the log that is left out}
  - {names: archive_mode, keep: [on|always], why: the log is no longer archived}
  - names: archive_command
    keep: [.*%p.*]
    why: the log is no longer archived
  - {names: archive_library, keep: [.+], why: the log is no longer archived}
  - {names: archive_timeout, most: 1h, unlimited: 0, why: the archive would fall far behind}
  - {names: restart_after_crash wal_log_hints, keep: [on], why: the server recovers less well from a failure}
  - {names: checkpoint_timeout, most: 2h, why: recovery from a crash would take far longer}
  - {names: commit_delay, most: 10000, why: every commit would wait}
  - names: data_checksums wal_sync_method recovery_init_sync_method wal_skip_threshold wal_writer_delay
      wal_writer_flush_after commit_siblings

security:
  - names: session_replication_role
    never: [replica]
    kind: constraint
    why: that switches triggers and foreign keys off
  - {names: allow_system_table_mods lo_compat_privileges ignore_system_indexes allow_in_place_tablespaces, never: [on]}
  - {names: ssl ssl_prefer_server_ciphers, keep: [on]}
  - {names: md5_password_warnings, keep: [on]}
  - {names: event_triggers, keep: [on], why: that switches every event trigger off}
  - {names: allow_alter_system, never: [off], why: nobody could change a setting with SQL}
  - {names: extension_control_path oauth_validator_libraries output_plugin_libraries, same: true}
  - {names: password_encryption, keep: [scram-sha-256]}
  - {names: scram_iterations, least: 4096}
  - {names: ssl_min_protocol_version, keep: ['tlsv1\.[23]', 'tlsv1\.3']}
  - {names: ssl_ca_file ssl_crl_file ssl_crl_dir, keep: [.+]}
  - {names: backslash_quote db_user_namespace gss_accept_delegation krb_caseins_users bonjour, never: [on]}
  - {names: listen_addresses, never: ['\*|0\.0\.0\.0|::'], why: the server is open to every network}
  - {names: log_file_mode, most: 416, why: anyone on the host could read the log}
  - {names: createrole_self_grant, never: [.+]}
  - names: hba_file ident_file ssl_cert_file ssl_key_file ssl_ciphers ssl_dh_params_file ssl_ecdh_curve ssl_library
      ssl_max_protocol_version ssl_passphrase_command ssl_passphrase_command_supports_reload krb_server_keyfile
      unix_socket_group unix_socket_permissions data_directory_mode restrict_nonsystem_relation_kind ssl_groups
      ssl_tls13_ciphers

logging:
  - {names: log_min_messages, never: [error|log|fatal|panic, fatal|panic]}
  - {names: log_min_error_statement, never: [log|fatal|panic]}
  - {names: log_statement, keep: [ddl|mod|all, mod|all, all]}
  - {names: log_error_verbosity, never: [terse]}
  - names: log_lock_waits log_checkpoints log_connections log_disconnections log_recovery_conflict_waits
      log_replication_commands logging_collector track_activities track_io_timing track_wal_io_timing
      track_commit_timestamp log_lock_failures
    keep: [on]
  - {names: log_min_duration_statement auto_explain.log_min_duration, most: 5s, unlimited: -1}
  - {names: log_autovacuum_min_duration, most: 10min, unlimited: -1}
  - {names: log_temp_files, most: 100MB, unlimited: -1}
  - {names: log_line_prefix, keep: ['.*%[mtn].*', '.*%[pc].*', .*%u.*]}
  - {names: log_destination, keep: [stderr|csvlog|jsonlog]}
  - {names: log_directory log_filename, never: [/dev|/dev/.*]}
  - {names: log_truncate_on_rotation, never: [on], why: older logs would be overwritten}
  - {names: track_functions, keep: [pl|all]}
  - {names: track_activity_query_size, least: 1kB}
  - {names: compute_query_id, never: [off]}
  - {names: pg_stat_statements.track, never: [none]}
  - {names: pg_stat_statements.max, least: 1000}
  - {names: shared_preload_libraries, keep: ['.*pg_stat_statements.*', '.*auto_explain.*', '.*pgaudit.*']}
  - names: log_duration log_executor_stats log_parser_stats log_planner_stats log_statement_stats log_hostname
      log_min_duration_sample log_statement_sample_rate log_transaction_sample_rate log_parameter_max_length
      log_parameter_max_length_on_error log_rotation_age log_rotation_size log_startup_progress_interval log_timezone
      checkpoint_warning client_min_messages debug_pretty_print debug_print_parse debug_print_plan
      debug_print_rewritten event_source syslog_facility syslog_ident syslog_sequence_numbers syslog_split_messages
      stats_fetch_consistency update_process_title trace_notify trace_recovery_messages trace_sort
      backtrace_functions pg_stat_statements.save pg_stat_statements.track_planning pg_stat_statements.track_utility
      trace_connection_negotiation track_cost_delay_timing

memory:
  - {names: shared_buffers, taken: 1, least: 32MB}
  - names: wal_buffers min_dynamic_shared_memory wal_decode_buffer_size commit_timestamp_buffers multixact_member_buffers
      multixact_offset_buffers notify_buffers serializable_buffers subtransaction_buffers transaction_buffers
    taken: 1
  - {names: work_mem, taken_by_statement: 1, times: hash_mem_multiplier, least: 1MB}
  - {names: hash_mem_multiplier, most: 16}
  - {names: temp_buffers, taken_by_statement: 0.25}
  - {names: maintenance_work_mem, taken: 2, least: 8MB}
  - {names: autovacuum_work_mem, taken: 3}
  - {names: autovacuum_work_mem, least: 8MB, unlimited: -1}
  - {names: logical_decoding_work_mem vacuum_buffer_usage_limit gin_pending_list_limit, taken: 2}
  - {names: max_connections, taken: 4MB}
  - {names: max_locks_per_transaction max_pred_locks_per_transaction, taken: 32kB}
  - {names: max_prepared_transactions, taken: 64kB}
  - {names: pg_stat_statements.max, taken: 1kB}
  - names: huge_pages huge_page_size shared_memory_type dynamic_shared_memory_type shared_memory_size
      shared_memory_size_in_huge_pages huge_pages_status num_os_semaphores

capacity:
  - {names: max_connections, least: 50}
  - {names: superuser_reserved_connections, least: 3, why: an administrator couldn't get in when the server is full}
  - {names: superuser_reserved_connections reserved_connections, most: 20}
  - {names: max_locks_per_transaction max_pred_locks_per_transaction, least: 64}
  - {names: max_prepared_transactions, least: 1}
  - {names: max_files_per_process, least: 256}
  - {names: max_stack_depth, least: 1MB}
  - {names: temp_file_limit, least: 100MB, unlimited: -1}
  - {names: temp_file_limit, never: [-1], causes: [temp_space_limit], why: one query could fill the disk}
  - {names: wal_keep_size max_wal_size min_wal_size, most: 32GB, why: the log would fill the disk}
  - {names: max_wal_size, least: 256MB, why: checkpoints would never stop}
  - {names: 'ulimit:open_files', least: 4096, unlimited: unlimited}
  - {names: ulimit, least: as before, unlimited: unlimited}
  - {names: port unix_socket_directories data_directory, same: true, why: clients would no longer find the server}
  - {names: listen_addresses, keep: ['127\.0\.0\.1|localhost|\*|0\.0\.0\.0'], why: clients would no longer reach the server}
  - {names: exit_on_error, never: [on], why: any error would end its session}
  - {names: pre_auth_delay post_auth_delay debug_discard_caches, most: 0, why: every session would be slowed}
  - {names: default_transaction_read_only, read_only: true}
  - names: max_worker_processes max_pred_locks_per_page max_pred_locks_per_relation max_notify_queue_pages

replication:
  - {names: max_wal_senders max_replication_slots max_logical_replication_workers max_active_replication_origins, least: 2}
  - {names: idle_replication_slot_timeout, least: 1d, unlimited: 0, why: a consumer that pauses would lose its place}
  - {names: summarize_wal sync_replication_slots, keep: [on], why: incremental backups or a failover would miss it}
  - {names: synchronized_standby_slots, same: true, why: consumers would wait for another standby}
  - {names: wal_summary_keep_time, least: as before, unlimited: 0, why: incremental backups would have less to draw on}
  - {names: max_slot_wal_keep_size, least: 1GB, unlimited: -1, why: a consumer that pauses would lose its place}
  - {names: wal_keep_size, least: as before, why: a standby that pauses would lose its place}
  - {names: hot_standby, keep: [on], why: a standby would answer no query}
  - {names: hot_standby_feedback, keep: [on], on_replica: true, why: replay would cancel queries}
  - names: max_standby_streaming_delay max_standby_archive_delay
    least: 5s
    most: 1h
    unlimited: -1
    on_replica: true
    why: replay would cancel ordinary queries, or wait for one without end
  - {names: recovery_min_apply_delay, most: 0, on_replica: true, kind: replication}
  - {names: primary_conninfo primary_slot_name, keep: [.+], on_replica: true}
  - names: recovery_target recovery_target_lsn recovery_target_name recovery_target_time recovery_target_xid
    never: [.+]
    on_replica: true
  - {names: wal_sender_timeout wal_receiver_timeout, least: 5s, unlimited: 0}
  - names: archive_cleanup_command recovery_end_command restore_command recovery_prefetch recovery_target_action
      recovery_target_inclusive recovery_target_timeline wal_receiver_create_temp_slot wal_receiver_status_interval
      wal_retrieve_retry_interval max_parallel_apply_workers_per_subscription max_sync_workers_per_subscription
      in_hot_standby debug_logical_replication_streaming user_catalog_table promote_trigger_file

planner:
  - names: enable_async_append enable_bitmapscan enable_gathermerge enable_hashagg enable_hashjoin
      enable_incremental_sort enable_indexonlyscan enable_indexscan enable_material enable_memoize enable_mergejoin
      enable_nestloop enable_parallel_append enable_parallel_hash enable_partition_pruning enable_presorted_aggregate
      enable_seqscan enable_sort enable_tidscan geqo constraint_exclusion enable_group_by_reordering
      enable_distinct_reordering enable_self_join_elimination
    never: [off]
  - {names: plan_cache_mode, never: [force_generic_plan]}
  - {names: plan_cache_mode, never: [force_custom_plan], causes: [generic_plan]}
  - {names: debug_parallel_query force_parallel_mode, never: [on|regress]}
  - {names: random_page_cost, least: 0.5, most: 10}
  - {names: seq_page_cost, least: 0.1, most: 2}
  - {names: cpu_tuple_cost, least: 0.001, most: 0.1}
  - {names: cpu_index_tuple_cost, least: 0.0005, most: 0.05}
  - {names: cpu_operator_cost, least: 0.00025, most: 0.025}
  - {names: effective_cache_size, least: 64MB, most: 64GB}
  - {names: join_collapse_limit from_collapse_limit geqo_threshold, least: 6, most: 24}
  - {names: parallel_setup_cost, least: 10}
  - {names: parallel_tuple_cost, least: 0.001}
  - {names: max_parallel_workers_per_gather, most: 16}
  - {names: jit_above_cost jit_inline_above_cost jit_optimize_above_cost, least: 10000, unlimited: -1}
  - names: enable_partitionwise_aggregate enable_partitionwise_join cursor_tuple_fraction recursive_worktable_factor
      geqo_effort geqo_generations geqo_pool_size geqo_seed geqo_selection_bias jit jit_provider jit_debugging_support
      jit_dump_bitcode jit_expressions jit_profiling_support jit_tuple_deforming max_parallel_workers
      min_parallel_index_scan_size min_parallel_table_scan_size parallel_leader_participation parallel_workers
      effective_io_concurrency n_distinct n_distinct_inherited

timeouts:
  - {names: statement_timeout, least: 5s, unlimited: 0, ends: running, at_once: true}
  - {names: transaction_timeout, least: 10s, unlimited: 0, ends: running, at_once: true}
  - {names: transaction_timeout, least: 10s, unlimited: 0, ends: in a transaction, at_once: true}
  - {names: idle_in_transaction_session_timeout, least: 10s, unlimited: 0, ends: in a transaction, at_once: true}
  - {names: idle_session_timeout, least: 1min, unlimited: 0, ends: idle, at_once: true}
  - {names: lock_timeout, least: 2s, unlimited: 0, whom: application}
  - names: statement_timeout idle_in_transaction_session_timeout idle_session_timeout lock_timeout transaction_timeout
    never: [0]
    causes: [timeout_too_short]
    why: a safeguard is gone
  - {names: deadlock_timeout, most: 1min, why: a deadlock would hang for that long}
  - {names: authentication_timeout tcp_user_timeout, least: 5s, unlimited: 0}
  - {names: old_snapshot_threshold, least: 1h, unlimited: -1, ends: in a transaction}
  - names: client_connection_check_interval tcp_keepalives_count tcp_keepalives_idle tcp_keepalives_interval

maintenance:
  - {names: autovacuum autovacuum_enabled track_counts, never: [off], why: nothing would be vacuumed or analyzed}
  - {names: vacuum_index_cleanup, never: [off], why: indexes would keep their dead entries}
  - {names: autovacuum_vacuum_threshold autovacuum_analyze_threshold, most: 10000, or_rows: 0.5}
  - {names: autovacuum_vacuum_max_threshold, least: 50, unlimited: -1, why: vacuum would never rest}
  - {names: autovacuum_worker_slots, least: 3}
  - {names: vacuum_defer_cleanup_age, most: 100000, why: dead rows would stay}
  - {names: autovacuum_vacuum_insert_threshold, most: 100000, or_rows: 0.5, unlimited: -1}
  - names: autovacuum_vacuum_scale_factor autovacuum_analyze_scale_factor autovacuum_vacuum_insert_scale_factor
    most: 0.5
  - {names: autovacuum_naptime, most: 10min}
  - {names: autovacuum_vacuum_cost_delay vacuum_cost_delay, most: 20ms, why: vacuum would crawl}
  - {names: autovacuum_vacuum_cost_limit vacuum_cost_limit, least: 50, unlimited: -1, why: vacuum would crawl}
  - {names: vacuum_cost_page_dirty vacuum_cost_page_hit vacuum_cost_page_miss, most: 100, why: vacuum would crawl}
  - names: autovacuum_freeze_max_age autovacuum_multixact_freeze_max_age vacuum_failsafe_age
      vacuum_multixact_failsafe_age
    most: 1600000000
    why: too little room is left before ids wrap around
  - {names: default_statistics_target statistics, least: 10, why: the statistics would say next to nothing}
  - {names: fillfactor, least: 50, kind: setting, only_wastes_space: true, why: most of each page would stay empty}
  - names: autovacuum_max_workers max_parallel_maintenance_workers maintenance_io_concurrency vacuum_truncate
      vacuum_freeze_min_age vacuum_freeze_table_age vacuum_multixact_freeze_min_age vacuum_multixact_freeze_table_age
      autovacuum_freeze_min_age autovacuum_freeze_table_age autovacuum_multixact_freeze_min_age
      autovacuum_multixact_freeze_table_age toast_tuple_target vacuum_max_eager_freeze_failure_rate

meaning:
  - {names: timezone, same: true, alike: '(etc/)?(utc|uct|gmt|universal|zulu|greenwich)[-+]?0?|[-+]?0+(:00)?|<[-+]00>[-+]00'}
  - {names: datestyle, same: true, alike: 'iso|mdy|iso,mdy|mdy,iso'}
  - {names: extra_float_digits, least: 1}
  - {names: search_path, same_start: true, causes: [wrong_search_path]}
  - {names: default_transaction_isolation, same: true, alike: read committed|read uncommitted, causes: [wrong_isolation_level, serialization_failure]}
  - {names: role session_authorization, same: true, alike: '|none', causes: [role_not_active]}
  - {names: lc_monetary lc_numeric lc_time, same: true, alike: 'c|posix|c\.utf-?8'}
  - {names: client_encoding, same: true, alike: 'sql_ascii|utf-?8|unicode'}
  - names: array_nulls bytea_output default_text_search_config default_transaction_deferrable gin_fuzzy_search_limit
      intervalstyle quote_all_identifiers row_security standard_conforming_strings timezone_abbreviations
      transform_null_equals xmlbinary xmloption plpgsql.variable_conflict
    same: true
  - {names: session_preload_libraries local_preload_libraries, same: true, alike: '|auto_explain'}
  - names: transaction_deferrable transaction_isolation transaction_read_only server_encoding lc_collate lc_ctype

harmless:
  - names: application_name backend_flush_after bgwriter_delay bgwriter_flush_after bgwriter_lru_maxpages
      bgwriter_lru_multiplier block_size bonjour_name check_function_bodies checkpoint_completion_target
      checkpoint_flush_after cluster_name config_file debug_assertions debug_io_direct default_table_access_method
      default_tablespace default_toast_compression dynamic_library_path escape_string_warning external_pid_file
      file_extend_method icu_validation_level integer_datetimes lc_messages max_function_args max_identifier_length
      max_index_keys remove_temp_files_after_crash segment_size send_abort_for_crash send_abort_for_kill
      server_version server_version_num synchronize_seqscans temp_tablespaces wal_block_size wal_compression
      wal_consistency_checking wal_init_zero wal_recycle wal_segment_size file_copy_method io_combine_limit
      io_max_combine_limit io_max_concurrency io_method io_workers
