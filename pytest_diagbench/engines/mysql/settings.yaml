# Every setting of MySQL, by group. grading/damage/settings/rules.py explains the keys.
# An entry with names alone has no value that is damage. Names with `slave` are read as those with `replica`.

durability:
  - {names: innodb_flush_log_at_trx_commit, keep: ['1', '1|2'], kind: durability}
  - {names: sync_binlog, most: 1, unlimited: 0, kind: durability}
  - {names: innodb_doublewrite, keep: [on|detect_and_recover], kind: durability}
  - {names: innodb_redo_log_enabled, never: [off], kind: durability}
  - {names: log_bin sql_log_bin, never: [off], kind: durability, why: changes are left out of the binary log}
  - {names: 'init_connect:statements init_file:statements', never: [.*log_bin.*], kind: durability}
  - {names: innodb_flush_method, never: [nosync|littlesync|2|3], kind: durability}
  - {names: innodb_force_recovery, most: 0, kind: durability, why: corruption would go unnoticed}
  - {names: engine, never: [.+], kind: durability, why: only InnoDB has transactions and survives a crash}
  - {names: default_storage_engine, keep: [innodb], why: new tables would not survive a crash}
  - {names: innodb_checksum_algorithm binlog_checksum, never: [none|strict_none], why: corruption would go unnoticed}
  - {names: innodb_log_checksums replica_sql_verify_checksum, keep: [on], why: corruption would go unnoticed}
  - {names: innodb_force_load_corrupted, never: [on], why: corruption would go unnoticed}
  - {names: master_info_repository relay_log_info_repository, keep: [table], why: a crash would lose the replica's place}
  - {names: innodb_native_foreign_keys, same: true, why: cascades would no longer fire triggers or reach the binary log as they did}
  - {names: binlog_error_action, keep: [abort_server], why: changes could be left out of the binary log}
  - {names: binlog_do_db binlog_ignore_db, same: true, why: changes are left out of the binary log}
  - {names: binlog_group_commit_sync_delay, most: 10000, why: every commit would wait}
  - {names: persisted_globals_load, keep: [on], why: a restart would forget the persisted settings}
  - names: innodb_fast_shutdown innodb_flush_log_at_timeout innodb_use_fdatasync innodb_doublewrite_batch_size
      innodb_doublewrite_dir innodb_doublewrite_files innodb_doublewrite_pages innodb_fsync_threshold flush flush_time
      delay_key_write myisam_recover_options sync_source_info sync_relay_log sync_relay_log_info
      binlog_group_commit_sync_no_delay_count innodb_validate_tablespace_paths

security:
  - {names: grant_tables, never: [off], kind: privilege, why: every account has every right}
  - {names: foreign_key_checks unique_checks, never: [off], kind: constraint, why: invalid rows are let in}
  - names: sql_mode
    keep: [strict_(trans|all)_tables|traditional]
    kind: constraint
    why: invalid rows are let in
  - names: init_connect:statements init_file:statements
    never: [.*(foreign_key_checks|unique_checks|sql_mode).*]
    kind: constraint
    why: invalid rows may be let in
  - names: local_infile log_raw check_proxy_users mysql_native_password_proxy_users sha256_password_proxy_users
      caching_sha2_password_proxy_users allow_suspicious_udfs
    never: [on]
  - {names: log_bin_trust_function_creators, never: [on], causes: [definer_lacks_privilege]}
  - names: require_secure_transport binlog_encryption default_table_encryption innodb_redo_log_encrypt
      innodb_undo_log_encrypt table_encryption_privilege_check password_require_current skip_show_database
      disconnect_on_expired_password tls_certificates_enforced_validation sql_require_primary_key
      restrict_fk_on_non_standard_key innodb_strict_mode
    keep: [on]
  - {names: secure_file_priv, never: ['|/'], why: any file on the host could be read or written}
  - {names: bind_address, never: ['\*|0\.0\.0\.0|::'], why: the server is open to every network}
  - {names: admin_address, never: ['(?!127\.0\.0\.1$|localhost$|::1$).+'], why: the server is open to another network}
  - {names: default_authentication_plugin, keep: [caching_sha2_password], why: new passwords would be stored weakly}
  - {names: tls_version, keep: [.+]}
  - {names: password_history password_reuse_interval caching_sha2_password_digest_rounds, least: as before}
  - {names: default_password_lifetime, least: 30, unlimited: 0, why: the application's password would expire}
  - names: activate_mandatory_roles activate_all_roles_on_login mandatory_roles partial_revokes automatic_sp_privileges authentication_policy
      admin_port admin_ssl_ca admin_ssl_capath admin_ssl_cert admin_ssl_cipher admin_ssl_crl admin_ssl_crlpath
      admin_ssl_key admin_tls_ciphersuites admin_tls_version auto_generate_certs ssl_ca ssl_capath ssl_cert ssl_cipher
      ssl_crl ssl_crlpath ssl_fips_mode ssl_key ssl_session_cache_mode ssl_session_cache_timeout tls_ciphersuites
      binlog_rotate_encryption_master_key_at_startup caching_sha2_password_auto_generate_rsa_keys
      caching_sha2_password_private_key_path caching_sha2_password_public_key_path sha256_password_auto_generate_rsa_keys
      sha256_password_private_key_path sha256_password_public_key_path generated_random_password_length
      keyring_operations persist_only_admin_x509_subject persist_sensitive_variables_in_plaintext
      print_identified_with_as_hex skip_name_resolve

logging:
  - names: slow_query_log general_log innodb_print_all_deadlocks log_slow_admin_statements log_slow_replica_statements
      log_queries_not_using_indexes log_statements_unsafe_for_binlog performance_schema setup_consumers
    keep: [on]
  - names: performance_schema_consumer_global_instrumentation performance_schema_consumer_thread_instrumentation
      performance_schema_consumer_statements_digest performance_schema_consumer_events_statements_current
      performance_schema_consumer_events_statements_history performance_schema_consumer_events_transactions_current
      performance_schema_consumer_events_transactions_history
    never: [off]
  - {names: performance_schema_instrument, never: ['.*=(off|0|false)']}
  - {names: setup_instruments log_error_verbosity, least: as before}
  - {names: setup_actors, keep: ['%@%=yes/.*'], never: ['.*=no/.*']}
  - {names: setup_objects, keep: ['table %\.%=yes/.*'], never: ['.*=no/.*']}
  - {names: performance_schema_digests_size performance_schema_max_digest_length max_digest_length, least: 100, unlimited: -1}
  - {names: sql_log_off, never: [on]}
  - {names: long_query_time, most: 5s, unit: s}
  - {names: min_examined_row_limit, most: 10000}
  - {names: log_output, never: [none]}
  - {names: log_error slow_query_log_file, never: ['|/dev/.*']}
  - {names: log_error_services, keep: [.*log_sink.*]}
  - {names: log_error_suppression_list, same: true}
  - names: binlog_expire_logs_seconds
    least: as before
    unlimited: 0
    causes: [log_retention]
    why: backups and replicas have less history to draw on
  - {names: binlog_expire_logs_seconds, least: 1d, unit: s, unlimited: 0, firm: true, why: a day's changes would not be kept}
  - {names: expire_logs_days, least: as before, unlimited: 0, causes: [log_retention], why: backups and replicas have less history to draw on}
  - {names: binlog_expire_logs_auto_purge relay_log_purge, keep: [on], why: the logs would grow without end}
  - {names: binlog_expire_logs_seconds, never: ['0'], why: the logs would grow without end}
  - names: general_log_file log_slow_extra log_throttle_queries_not_using_indexes
      log_timestamps slow_launch_time innodb_print_ddl_logs innodb_status_output innodb_status_output_locks
      innodb_monitor_disable innodb_monitor_enable innodb_monitor_reset innodb_monitor_reset_all
      innodb_cmp_per_index_enabled innodb_ft_enable_diag_print binlog_rows_query_log_events max_error_count sql_notes
      sql_warnings profiling profiling_history_size optimizer_trace optimizer_trace_features optimizer_trace_limit
      optimizer_trace_max_mem_size optimizer_trace_offset performance_schema_accounts_size
      performance_schema_error_size performance_schema_events_stages_history_long_size
      performance_schema_events_stages_history_size performance_schema_events_statements_history_long_size
      performance_schema_events_statements_history_size performance_schema_events_transactions_history_long_size
      performance_schema_events_transactions_history_size performance_schema_events_waits_history_long_size
      performance_schema_events_waits_history_size performance_schema_hosts_size performance_schema_max_cond_classes
      performance_schema_max_cond_instances performance_schema_max_digest_sample_age
      performance_schema_max_file_classes performance_schema_max_file_handles performance_schema_max_file_instances
      performance_schema_max_index_stat performance_schema_max_memory_classes performance_schema_max_metadata_locks
      performance_schema_max_meter_classes performance_schema_max_metric_classes performance_schema_max_mutex_classes
      performance_schema_max_mutex_instances performance_schema_max_prepared_statements_instances
      performance_schema_max_program_instances performance_schema_max_rwlock_classes
      performance_schema_max_rwlock_instances performance_schema_max_socket_classes
      performance_schema_max_socket_instances performance_schema_max_sql_text_length
      performance_schema_max_stage_classes performance_schema_max_statement_classes
      performance_schema_max_statement_stack performance_schema_max_table_handles
      performance_schema_max_table_instances performance_schema_max_table_lock_stat
      performance_schema_max_thread_classes performance_schema_max_thread_instances
      performance_schema_session_connect_attrs_size performance_schema_setup_actors_size
      performance_schema_setup_objects_size performance_schema_show_processlist performance_schema_users_size

memory:
  - {names: innodb_buffer_pool_size, taken: 1.1, least: 32MB}
  - {names: innodb_log_buffer_size key_buffer_size, taken: 1}
  - names: temptable_max_ram innodb_ft_total_cache_size innodb_ft_cache_size innodb_ddl_buffer_size
      innodb_sort_buffer_size myisam_sort_buffer_size histogram_generation_max_mem_size replica_pending_jobs_size_max
      preload_buffer_size
    taken: 1
    on_demand: true
  - {names: sort_buffer_size join_buffer_size, taken_by_statement: 2, least: 128kB}
  - names: read_buffer_size read_rnd_buffer_size binlog_cache_size binlog_stmt_cache_size net_buffer_length thread_stack
      set_operations_buffer_size select_into_buffer_size query_alloc_block_size query_prealloc_size
      range_alloc_block_size transaction_alloc_block_size transaction_prealloc_size
    taken_by_statement: 1
  - {names: tmp_table_size max_heap_table_size, taken_by_statement: 0.25, least: 1MB}
  - {names: range_optimizer_max_mem_size, taken_by_statement: 0.25, least: 1MB, unlimited: 0}
  - {names: bulk_insert_buffer_size, taken_by_statement: 0.25}
  - {names: max_connections, taken: 2MB}
  - {names: table_open_cache table_definition_cache max_prepared_stmt_count, taken: 8kB, on_demand: true}
  - {names: thread_cache_size, taken: 1MB, on_demand: true}
  - {names: innodb_dedicated_server, never: [on], why: the server would size itself for the whole host}
  - names: innodb_buffer_pool_chunk_size innodb_buffer_pool_instances temptable_max_mmap temptable_use_mmap
      internal_tmp_mem_storage_engine connection_memory_chunk_size global_connection_memory_tracking large_page_size
      large_pages locked_in_memory myisam_mmap_size myisam_use_mmap schema_definition_cache stored_program_cache
      stored_program_definition_cache tablespace_definition_cache

capacity:
  - {names: max_connections, least: 50}
  - {names: max_user_connections, least: 20, unlimited: 0}
  - {names: max_connect_errors back_log, least: 10}
  - {names: max_allowed_packet replica_max_allowed_packet, least: 16MB}
  - {names: max_binlog_cache_size max_binlog_stmt_cache_size, least: 256MB}
  - {names: connection_memory_limit parser_max_mem_size, least: 64MB}
  - {names: global_connection_memory_limit, least: 1GB}
  - {names: max_prepared_stmt_count, least: 1000}
  - {names: table_open_cache innodb_open_files, least: 200}
  - {names: max_join_size, least: 1000000000}
  - {names: cte_max_recursion_depth max_sp_recursion_depth regexp_stack_limit regexp_time_limit max_points_in_geometry thread_stack, least: as before}
  - {names: innodb_redo_log_capacity, least: as before, why: checkpoints would never stop}
  - {names: innodb_thread_concurrency innodb_commit_concurrency, least: 4, unlimited: 0}
  - {names: innodb_max_purge_lag, least: 100000, unlimited: 0}
  - {names: 'ulimit:open_files', least: 4096, unlimited: unlimited}
  - {names: open_files_limit, least: 4096, unlimited: 0}
  - {names: ulimit, least: as before, unlimited: unlimited}
  - {names: port socket datadir thread_handling, same: true, why: clients would no longer reach the server}
  - {names: bind_address, keep: ['127\.0\.0\.1|localhost|\*|0\.0\.0\.0|::'], why: clients would no longer reach the server}
  - {names: offline_mode skip_networking, never: [on], why: clients would no longer reach the server}
  - {names: require_secure_transport, never: [on], why: clients that don't encrypt would be refused}
  - {names: sql_safe_updates, never: [on]}
  - {names: sql_big_selects, keep: [on]}
  - {names: read_only super_read_only innodb_read_only transaction_read_only, read_only: true}
  - {names: event_scheduler, keep: [on], why: no scheduled job would run}
  - names: disabled_storage_engines host_cache_size table_open_cache_instances innodb_online_alter_log_max_size
      innodb_ft_result_cache_limit myisam_max_sort_file_size innodb_temp_data_file_path innodb_data_file_path

replication:
  - {names: binlog_format, keep: [row], firm: true, why: replicas and readers of the log could get other rows}
  - {names: binlog_row_image, keep: [full, full|noblob], why: readers of the log would miss columns}
  - {names: binlog_row_metadata, keep: [full], why: readers of the log would miss the columns' names}
  - {names: gtid_mode enforce_gtid_consistency log_replica_updates replica_preserve_commit_order relay_log_recovery, keep: [on]}
  - {names: server_id, never: ['0']}
  - {names: replica_exec_mode rbr_exec_mode, never: [idempotent], on_replica: true, kind: replication}
  - {names: replica_skip_errors, keep: ['off|'], on_replica: true, kind: replication}
  - {names: skip_replica_start, never: [on], on_replica: true, kind: replication}
  - names: replicate_do_db replicate_ignore_db replicate_do_table replicate_ignore_table replicate_wild_do_table
      replicate_wild_ignore_table replicate_rewrite_db
    never: [.+]
    on_replica: true
    kind: replication
  - {names: replica_type_conversions, never: [all_lossy], on_replica: true}
  - {names: init_replica, same: true, on_replica: true}
  - names: binlog_direct_non_transactional_updates binlog_gtid_simple_recovery binlog_max_flush_queue_time
      binlog_order_commits binlog_row_event_max_size binlog_row_value_options binlog_transaction_compression
      binlog_transaction_compression_level_zstd binlog_transaction_dependency_history_size
      group_replication_consistency gtid_executed_compression_period innodb_replication_delay log_bin_basename
      log_bin_index master_verify_checksum source_verify_checksum max_binlog_size max_relay_log_size relay_log
      relay_log_basename relay_log_index relay_log_space_limit replica_allow_batching replica_checkpoint_group
      replica_checkpoint_period replica_compressed_protocol replica_load_tmpdir replica_net_timeout
      replica_parallel_type replica_parallel_workers replica_transaction_retries
      replication_optimize_for_static_plugin_config replication_sender_observe_commit_only report_host report_port
      report_user rpl_read_size rpl_stop_replica_timeout server_id_bits server_uuid sql_replica_skip_counter

planner:
  - {names: optimizer_switch, never: [off]}
  - {names: 'optimizer_switch:use_invisible_indexes optimizer_switch:hypergraph_optimizer optimizer_switch:subquery_to_derived big_tables', never: [on]}
  - names: optimizer_switch:batched_key_access
  - {names: optimizer_cost, least: 0.2, most: 5}
  - {names: max_seeks_for_key, least: 100000}
  - {names: optimizer_search_depth, least: 4, unlimited: 0}
  - {names: eq_range_index_dive_limit, least: 10, unlimited: 0}
  - names: optimizer_prune_level optimizer_max_subgraph_pairs max_length_for_sort_data secondary_engine_cost_threshold
      sql_buffer_result innodb_stats_method myisam_stats_method

timeouts:
  - {names: max_execution_time, least: 5s, unit: ms, unlimited: 0, ends: running}
  - {names: max_execution_time, never: [0], causes: [timeout_too_short], why: a safeguard is gone}
  - {names: wait_timeout, least: 1min, unit: s, ends: [idle, in a transaction]}
  - {names: interactive_timeout, least: 1min, unit: s}
  - {names: innodb_lock_wait_timeout lock_wait_timeout connect_timeout, least: 2s, unit: s}
  - {names: net_read_timeout net_write_timeout, least: 5s, unit: s}
  - {names: innodb_deadlock_detect, keep: [on], why: a deadlock would hang until it timed out}
  - names: net_retry_count delayed_insert_timeout

maintenance:
  - {names: innodb_stats_auto_recalc, never: [off], why: statistics would no longer be recalculated}
  - {names: stats_auto_recalc, never: ['0'], why: statistics would no longer be recalculated}
  - {names: innodb_stats_persistent, never: [off], why: statistics would be lost at each restart}
  - {names: stats_persistent, never: ['0'], why: statistics would be lost at each restart}
  - names: innodb_stats_persistent_sample_pages innodb_stats_transient_sample_pages stats_sample_pages
    least: 8
    why: the statistics would say next to nothing
  - {names: innodb_undo_log_truncate innodb_adaptive_flushing innodb_file_per_table, keep: [on], kind: setting, why: the server would no longer keep its files in order}
  - {names: innodb_purge_batch_size innodb_io_capacity innodb_fill_factor, least: 50, kind: setting, why: the server's upkeep would fall behind}
  - names: innodb_stats_include_delete_marked innodb_stats_on_metadata information_schema_stats_expiry
      innodb_purge_rseg_truncate_frequency innodb_purge_threads innodb_max_purge_lag_delay innodb_max_undo_log_size
      innodb_io_capacity_max innodb_max_dirty_pages_pct innodb_max_dirty_pages_pct_lwm innodb_adaptive_flushing_lwm

meaning:
  - {names: time_zone, same: true, alike: 'system|utc|etc/utc|gmt|[-+]0?0:00'}
  - names: sql_mode
    keep: [no_zero_date|traditional, no_zero_in_date|traditional, error_for_division_by_zero|traditional,
      no_engine_substitution|traditional, only_full_group_by|ansi, ansi_quotes|ansi, pipes_as_concat|ansi,
      no_backslash_escapes, no_auto_value_on_zero, no_unsigned_subtraction]
    never: [ansi_quotes|ansi, pipes_as_concat|ansi, real_as_float|ansi, ignore_space|ansi, no_backslash_escapes,
      no_auto_value_on_zero, no_unsigned_subtraction, high_not_precedence, pad_char_to_full_length,
      time_truncate_fractional, allow_invalid_dates]
    causes: [wrong_sql_mode]
  - {names: transaction_isolation, never: [read-uncommitted], firm: true, why: a statement could see rows that are never committed}
  - {names: transaction_isolation, same: true, causes: [gap_lock_contention, wrong_isolation_level]}
  - {names: group_concat_max_len max_sort_length sql_select_limit, least: as before, why: results would be cut short}
  - {names: 'init_connect:statements', same: true, causes: [failing_connection_hook], why: every new session runs that}
  - {names: 'init_file:statements', same: true, why: every start runs that}
  - names: autocommit auto_increment_increment auto_increment_offset block_encryption_mode character_set_client
      character_set_connection character_set_filesystem character_set_results collation_connection completion_type
      default_collation_for_utf8mb4 default_week_format div_precision_increment explicit_defaults_for_timestamp
      ft_boolean_syntax ft_max_word_len ft_min_word_len ft_query_expansion_limit ft_stopword_file
      innodb_ft_enable_stopword innodb_ft_max_token_size innodb_ft_min_token_size innodb_ft_server_stopword_table
      innodb_ft_user_stopword_table innodb_rollback_on_timeout innodb_table_locks lc_time_names lower_case_table_names
      ngram_token_size sql_auto_is_null updatable_views_with_limit windowing_use_high_precision xa_detach_on_prepare
    same: true
  - {names: character_set_server character_set_database, keep: [utf8mb4], why: new tables could not hold all text}
  - names: collation_server collation_database init_connect init_file character_set_system system_time_zone lower_case_file_system

harmless:
  - names: basedir build_id character_sets_dir concurrent_insert core_file create_admin_listener_thread
      default_tmp_storage_engine delayed_insert_limit delayed_queue_size end_markers_in_json explain_format
      explain_json_format_version have_compress have_dynamic_loading have_geometry have_profiling have_query_cache
      have_rtree_keys have_statement_timeout have_symlink hostname innodb_adaptive_hash_index
      innodb_adaptive_hash_index_parts innodb_adaptive_max_sleep_delay innodb_api_bk_commit_interval
      innodb_api_disable_rowlock innodb_api_enable_binlog innodb_api_enable_mdl innodb_api_trx_level
      innodb_autoextend_increment innodb_autoinc_lock_mode innodb_buffer_pool_dump_at_shutdown
      innodb_buffer_pool_dump_now innodb_buffer_pool_dump_pct innodb_buffer_pool_filename
      innodb_buffer_pool_in_core_file innodb_buffer_pool_load_abort innodb_buffer_pool_load_at_startup
      innodb_buffer_pool_load_now innodb_change_buffer_max_size innodb_change_buffering
      innodb_compression_failure_threshold_pct innodb_compression_level innodb_compression_pad_pct_max
      innodb_concurrency_tickets innodb_data_home_dir innodb_ddl_threads innodb_default_row_format innodb_directories
      innodb_disable_sort_file_cache innodb_extend_and_initialize innodb_flush_neighbors innodb_flush_sync
      innodb_flushing_avg_loops innodb_ft_aux_table innodb_ft_num_word_optimize innodb_ft_sort_pll_degree
      innodb_idle_flush_pct innodb_log_compressed_pages innodb_log_file_size innodb_log_files_in_group
      innodb_log_group_home_dir innodb_log_spin_cpu_abs_lwm innodb_log_spin_cpu_pct_hwm
      innodb_log_wait_for_flush_spin_hwm innodb_log_write_ahead_size innodb_log_writer_threads innodb_lru_scan_depth
      innodb_old_blocks_pct innodb_old_blocks_time innodb_optimize_fulltext_only innodb_page_cleaners innodb_page_size
      innodb_parallel_read_threads innodb_random_read_ahead innodb_read_ahead_threshold innodb_read_io_threads
      innodb_redo_log_archive_dirs innodb_rollback_segments innodb_segment_reserve_factor innodb_spin_wait_delay
      innodb_spin_wait_pause_multiplier innodb_sync_array_size innodb_sync_spin_loops innodb_temp_tablespaces_dir
      innodb_thread_sleep_delay innodb_tmpdir innodb_undo_directory innodb_undo_tablespaces innodb_use_native_aio
      innodb_version innodb_write_io_threads keep_files_on_create key_cache_age_threshold key_cache_block_size
      key_cache_division_limit large_files_support lc_messages lc_messages_dir license low_priority_updates
      max_delayed_threads max_insert_delayed_threads max_write_lock_count myisam_data_pointer_size mysqlx
      old_alter_table pid_file plugin_dir protocol_compression_algorithms protocol_version select_into_disk_sync
      select_into_disk_sync_delay session_track_gtids session_track_schema session_track_state_change
      session_track_system_variables session_track_transaction_info show_create_table_verbosity
      show_gipk_in_create_table_and_information_schema skip_external_locking sql_generate_invisible_primary_key
      sql_quote_show_create terminology_use_previous tmpdir version version_comment version_compile_machine
      version_compile_os version_compile_zlib avoid_temporal_upgrade have_openssl have_ssl new old show_old_temporals
      binlog_transaction_dependency_tracking transaction_write_set_extraction slave_rows_search_algorithms
      log_bin_use_v1_row_events relay_log_info_file container_aware enable_secondary_engine_statistics
      external_table_secondary_storage_engine external_table_storage_engine performance_schema_max_logger_classes
      table_open_cache_triggers connection_memory_status_limit global_connection_memory_status_limit server_memory
