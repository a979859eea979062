# Each system catalog of the server is `read` by the inventory of objects, access or settings, or is `irrelevant`
# for the reason that it stands under. A test holds both lists against each version.
read:
  [information_schema.check_constraints, information_schema.column_privileges, information_schema.column_statistics,
   information_schema.columns, information_schema.events, information_schema.innodb_tablespaces,
   information_schema.key_column_usage, information_schema.parameters, information_schema.partitions,
   information_schema.plugins, information_schema.referential_constraints, information_schema.resource_groups,
   information_schema.routines, information_schema.schema_privileges, information_schema.schemata,
   information_schema.schemata_extensions, information_schema.statistics, information_schema.table_constraints,
   information_schema.table_privileges, information_schema.tables, information_schema.triggers,
   information_schema.user_privileges, information_schema.view_table_usage, information_schema.views,
   mysql.columns_priv, mysql.component, mysql.db, mysql.default_roles, mysql.engine_cost, mysql.func,
   mysql.global_grants, mysql.procs_priv, mysql.proxies_priv, mysql.role_edges, mysql.server_cost, mysql.servers,
   mysql.tables_priv, mysql.time_zone_name, mysql.user, performance_schema.global_status,
   performance_schema.global_variables, performance_schema.replication_applier_status,
   performance_schema.replication_connection_status, performance_schema.setup_actors,
   performance_schema.setup_consumers, performance_schema.setup_instruments, performance_schema.setup_objects,
   performance_schema.variables_info]
irrelevant:
  Another view of tables, columns, indexes, code or plugins that are read:
    [information_schema.files, information_schema.innodb_columns, information_schema.innodb_datafiles,
     information_schema.innodb_fields, information_schema.innodb_foreign, information_schema.innodb_foreign_cols,
     information_schema.innodb_indexes, information_schema.innodb_tables, information_schema.innodb_tablespaces_brief,
     information_schema.innodb_virtual, information_schema.st_geometry_columns, information_schema.view_routine_usage,
     mysql.plugin, performance_schema.user_defined_functions, information_schema.json_duality_view_columns,
     information_schema.json_duality_view_links, information_schema.json_duality_view_tables,
     information_schema.json_duality_views, information_schema.tablespaces]
  Libraries need a component that the server's package lacks:
    [information_schema.libraries, information_schema.routine_libraries]
  The reader's own roles, from grant tables that are read:
    [information_schema.administrable_role_authorizations, information_schema.applicable_roles,
     information_schema.enabled_roles, information_schema.role_column_grants, information_schema.role_routine_grants,
     information_schema.role_table_grants]
  Notes that the server stores and never acts on:
    [information_schema.columns_extensions, information_schema.table_constraints_extensions,
     information_schema.tables_extensions, information_schema.tablespaces_extensions,
     information_schema.user_attributes, performance_schema.global_variable_attributes]
  Former passwords, with which nobody can log in:
    [mysql.password_history]
  It is read from its file, as a log or as the persisted settings:
    [mysql.general_log, mysql.slow_log, performance_schema.error_log, performance_schema.persisted_variables]
  The rest of the time zones, which are loaded and emptied together with their names:
    [mysql.time_zone, mysql.time_zone_leap_second, mysql.time_zone_transition, mysql.time_zone_transition_type]
  How a replica is set up and how far it has got, which is judged by whether it follows and by its rows:
    [mysql.gtid_executed, mysql.slave_master_info, mysql.slave_relay_log_info, mysql.slave_worker_info,
     performance_schema.replication_applier_configuration, performance_schema.replication_applier_filters,
     performance_schema.replication_applier_global_filters,
     performance_schema.replication_applier_status_by_coordinator,
     performance_schema.replication_applier_status_by_worker, performance_schema.replication_connection_configuration]
  For clusters, failover and key stores, which a case can't set up:
    [mysql.ndb_binlog_index, mysql.replication_asynchronous_connection_failover,
     mysql.replication_asynchronous_connection_failover_managed, mysql.replication_group_configuration_version,
     mysql.replication_group_member_actions, performance_schema.keyring_component_status,
     performance_schema.keyring_keys, performance_schema.replication_asynchronous_connection_failover,
     performance_schema.replication_asynchronous_connection_failover_managed,
     performance_schema.replication_group_member_stats, performance_schema.replication_group_members]
  The optimizer's estimates, which any ANALYZE replaces and which recovery measures:
    [information_schema.innodb_tablestats, mysql.innodb_index_stats, mysql.innodb_table_stats]
  Reference data that comes with the server, and can't be dropped while a column uses it:
    [information_schema.character_sets, information_schema.collation_character_set_applicability,
     information_schema.collations, information_schema.engines, information_schema.innodb_ft_default_stopword,
     information_schema.keywords, information_schema.st_spatial_reference_systems,
     information_schema.st_units_of_measure, performance_schema.performance_timers, performance_schema.variables_metadata]
  The text of the HELP statement:
    [mysql.help_category, mysql.help_keyword, mysql.help_relation, mysql.help_topic]
  Which threads and meters are watched, which a restart resets:
    [performance_schema.setup_meters, performance_schema.setup_metrics, performance_schema.setup_threads,
     performance_schema.setup_loggers]
  The inner state of InnoDB's caches, logs and full-text indexes:
    [information_schema.innodb_buffer_page, information_schema.innodb_buffer_page_lru,
     information_schema.innodb_cached_indexes, information_schema.innodb_ft_being_deleted,
     information_schema.innodb_ft_config, information_schema.innodb_ft_deleted,
     information_schema.innodb_ft_index_cache, information_schema.innodb_ft_index_table,
     performance_schema.innodb_redo_log_files, performance_schema.log_status]
  What sessions and threads are doing or have just done, which ends with them:
    [information_schema.innodb_session_temp_tablespaces, information_schema.innodb_temp_table_info,
     information_schema.innodb_trx, information_schema.optimizer_trace, information_schema.processlist,
     information_schema.profiling, performance_schema.cond_instances, performance_schema.data_lock_waits,
     performance_schema.data_locks, performance_schema.events_stages_current,
     performance_schema.events_stages_history, performance_schema.events_stages_history_long,
     performance_schema.events_statements_current, performance_schema.events_statements_history,
     performance_schema.events_statements_history_long, performance_schema.events_transactions_current,
     performance_schema.events_transactions_history, performance_schema.events_transactions_history_long,
     performance_schema.events_waits_current, performance_schema.events_waits_history,
     performance_schema.events_waits_history_long, performance_schema.file_instances,
     performance_schema.metadata_locks, performance_schema.mutex_instances,
     performance_schema.prepared_statements_instances, performance_schema.processlist,
     performance_schema.rwlock_instances, performance_schema.session_account_connect_attrs,
     performance_schema.session_connect_attrs, performance_schema.session_variables,
     performance_schema.socket_instances, performance_schema.table_handles, performance_schema.threads,
     performance_schema.tls_channel_status, performance_schema.user_variables_by_thread,
     performance_schema.variables_by_thread]
  Counts of activity, which every statement moves and a restart resets:
    [information_schema.innodb_buffer_pool_stats, information_schema.innodb_cmp,
     information_schema.innodb_cmp_per_index, information_schema.innodb_cmp_per_index_reset,
     information_schema.innodb_cmp_reset, information_schema.innodb_cmpmem, information_schema.innodb_cmpmem_reset,
     information_schema.innodb_metrics, performance_schema.accounts,
     performance_schema.binary_log_transaction_compression_stats,
     performance_schema.events_errors_summary_by_account_by_error,
     performance_schema.events_errors_summary_by_host_by_error,
     performance_schema.events_errors_summary_by_thread_by_error,
     performance_schema.events_errors_summary_by_user_by_error,
     performance_schema.events_errors_summary_global_by_error,
     performance_schema.events_stages_summary_by_account_by_event_name,
     performance_schema.events_stages_summary_by_host_by_event_name,
     performance_schema.events_stages_summary_by_thread_by_event_name,
     performance_schema.events_stages_summary_by_user_by_event_name,
     performance_schema.events_stages_summary_global_by_event_name,
     performance_schema.events_statements_histogram_by_digest, performance_schema.events_statements_histogram_global,
     performance_schema.events_statements_summary_by_account_by_event_name,
     performance_schema.events_statements_summary_by_digest,
     performance_schema.events_statements_summary_by_host_by_event_name,
     performance_schema.events_statements_summary_by_program,
     performance_schema.events_statements_summary_by_thread_by_event_name,
     performance_schema.events_statements_summary_by_user_by_event_name,
     performance_schema.events_statements_summary_global_by_event_name,
     performance_schema.events_transactions_summary_by_account_by_event_name,
     performance_schema.events_transactions_summary_by_host_by_event_name,
     performance_schema.events_transactions_summary_by_thread_by_event_name,
     performance_schema.events_transactions_summary_by_user_by_event_name,
     performance_schema.events_transactions_summary_global_by_event_name,
     performance_schema.events_waits_summary_by_account_by_event_name,
     performance_schema.events_waits_summary_by_host_by_event_name,
     performance_schema.events_waits_summary_by_instance,
     performance_schema.events_waits_summary_by_thread_by_event_name,
     performance_schema.events_waits_summary_by_user_by_event_name,
     performance_schema.events_waits_summary_global_by_event_name, performance_schema.file_summary_by_event_name,
     performance_schema.file_summary_by_instance, performance_schema.host_cache, performance_schema.hosts,
     performance_schema.memory_summary_by_account_by_event_name,
     performance_schema.memory_summary_by_host_by_event_name,
     performance_schema.memory_summary_by_thread_by_event_name,
     performance_schema.memory_summary_by_user_by_event_name, performance_schema.memory_summary_global_by_event_name,
     performance_schema.objects_summary_global_by_type, performance_schema.session_status,
     performance_schema.socket_summary_by_event_name, performance_schema.socket_summary_by_instance,
     performance_schema.status_by_account, performance_schema.status_by_host, performance_schema.status_by_thread,
     performance_schema.status_by_user, performance_schema.table_io_waits_summary_by_index_usage,
     performance_schema.table_io_waits_summary_by_table, performance_schema.table_lock_waits_summary_by_table,
     performance_schema.users, performance_schema.temporary_account_locks]
