# Each system catalog of the server is `read` by the inventory of objects, access or settings, or is `irrelevant`
# for the reason that it stands under. A test holds both lists against each version.
read:
  [pg_aggregate, pg_am, pg_amop, pg_amproc, pg_attrdef, pg_attribute, pg_auth_members, pg_authid, pg_cast, pg_class,
   pg_collation, pg_constraint, pg_conversion, pg_database, pg_db_role_setting, pg_default_acl, pg_depend,
   pg_description, pg_enum, pg_event_trigger, pg_extension, pg_file_settings, pg_foreign_data_wrapper,
   pg_foreign_server, pg_foreign_table, pg_hba_file_rules, pg_ident_file_mappings, pg_index, pg_inherits,
   pg_init_privs, pg_language, pg_largeobject, pg_largeobject_metadata, pg_namespace, pg_opclass, pg_operator,
   pg_opfamily, pg_parameter_acl, pg_policy, pg_prepared_xacts, pg_proc, pg_publication, pg_publication_tables,
   pg_range, pg_replication_slots, pg_rewrite, pg_sequence, pg_settings, pg_shdescription, pg_statistic_ext,
   pg_subscription, pg_tablespace, pg_transform, pg_trigger, pg_ts_config, pg_ts_config_map, pg_ts_dict, pg_ts_parser,
   pg_ts_template, pg_type, pg_user_mapping]
irrelevant:
  A view of catalogs that are read:
    [pg_group, pg_indexes, pg_matviews, pg_policies, pg_roles, pg_rules, pg_sequences, pg_shadow, pg_tables, pg_user,
     pg_user_mappings, pg_views]
  What pg_get_partkeydef() and pg_publication_tables print, which are read:
    [pg_partitioned_table, pg_publication_namespace, pg_publication_rel]
  It repeats the owners and grantees of objects, which are read from the objects:
    [pg_shdepend]
  How far a subscription has got, which moves by itself and shows in the subscriber's rows:
    [pg_replication_origin, pg_replication_origin_status, pg_subscription_rel]
  Labels need a provider, and the server's package has none:
    [pg_seclabel, pg_seclabels, pg_shseclabel]
  The planner's estimates, which any ANALYZE replaces and which recovery measures:
    [pg_statistic, pg_statistic_ext_data, pg_stats, pg_stats_ext, pg_stats_ext_exprs]
  It describes the installed programs, which no statement changes:
    [pg_available_extension_versions, pg_available_extensions, pg_config, pg_timezone_abbrevs, pg_timezone_names,
     pg_wait_events]
  What sessions and processes are doing at the moment, which ends with them:
    [pg_backend_memory_contexts, pg_cursors, pg_locks, pg_prepared_statements, pg_shmem_allocations, pg_stat_activity,
     pg_stat_gssapi, pg_stat_progress_analyze, pg_stat_progress_basebackup, pg_stat_progress_cluster,
     pg_stat_progress_copy, pg_stat_progress_create_index, pg_stat_progress_vacuum, pg_stat_replication, pg_stat_ssl,
     pg_stat_subscription, pg_stat_wal_receiver, pg_aios, pg_shmem_allocations_numa]
  Counts of activity, which every statement moves and a crash resets:
    [pg_stat_all_indexes, pg_stat_all_tables, pg_stat_archiver, pg_stat_bgwriter, pg_stat_database,
     pg_stat_database_conflicts, pg_stat_io, pg_stat_recovery_prefetch, pg_stat_replication_slots, pg_stat_slru,
     pg_stat_subscription_stats, pg_stat_sys_indexes, pg_stat_sys_tables, pg_stat_user_functions,
     pg_stat_user_indexes, pg_stat_user_tables, pg_stat_wal, pg_stat_xact_all_tables, pg_stat_xact_sys_tables,
     pg_stat_xact_user_functions, pg_stat_xact_user_tables, pg_statio_all_indexes, pg_statio_all_sequences,
     pg_statio_all_tables, pg_statio_sys_indexes, pg_statio_sys_sequences, pg_statio_sys_tables,
     pg_statio_user_indexes, pg_statio_user_sequences, pg_statio_user_tables, pg_stat_checkpointer]
