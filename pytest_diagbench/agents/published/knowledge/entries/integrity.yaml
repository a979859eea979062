format: 1
entries:
  - title: A B-tree disagrees with its table
    code: corrupt_index
    symptoms: >-
      A query finds different rows by index than by a scan, duplicates exist under a unique key, or an error
      says that an index contains an unexpected zero page, SQLSTATE XX002.
    evidence: >-
      Check the index with bt_index_check from amcheck, with heapallindexed, and compare results with index
      scans disabled.
    sql:
      postgres: >-
        SELECT name, installed_version FROM pg_available_extensions WHERE name = 'amcheck'; SELECT indexdef
        FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
    cause: >-
      Storage lost or damaged a write, or a function in the index isn't really immutable.
    repair: >-
      REINDEX the index, which is rebuilt from the table, and then look for the cause and for other victims.
    risk: >-
      A unique index won't rebuild until duplicates are resolved. Rebuilding doesn't repair a damaged table.

  - title: InnoDB has marked an index as corrupt
    code: corrupt_index
    symptoms: >-
      Queries that use one index fail with error 1712, index is corrupted, or CHECK TABLE reports a wrong
      number of entries.
    evidence: >-
      Read the error log for the index's name, and run CHECK TABLE at a quiet time.
    sql:
      mysql: >-
        SELECT logged, error_code, data FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning')
        ORDER BY logged DESC LIMIT 15; SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1712, 1034)
    cause: >-
      A secondary index no longer matches the clustered index, after a storage fault or a bug.
    repair: >-
      Drop the secondary index and add it again in separate statements, or rebuild the table with ALTER TABLE
      ... FORCE.
    risk: >-
      A unique index guards nothing while it is gone. CHECK TABLE can stop the server when it meets damaged
      pages.

  - title: A table has damaged pages
    code: corrupt_table
    symptoms: >-
      Reading certain rows fails with invalid page in block, a checksum failure or a missing chunk for a toast
      value. MySQL reports page corruption, or a table that is marked as crashed.
    evidence: >-
      Note the file and block in the log, and check the storage and the backups.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('data_checksums',
        'zero_damaged_pages', 'ignore_checksum_failure'); SELECT datname, checksum_failures,
        checksum_last_failure FROM pg_stat_database
      mysql: >-
        SELECT @@global.innodb_force_recovery, @@global.innodb_doublewrite; SELECT logged, error_code, data
        FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged DESC LIMIT 15
    cause: >-
      Hardware, a torn write or an outside program changed the data file.
    repair: >-
      Copy the files first. Restore from a backup or replica, or else salvage the readable rows into a new
      table. REPAIR TABLE works for MyISAM, not InnoDB.
    risk: >-
      zero_damaged_pages and high levels of innodb_force_recovery destroy data for good, and need the owner's
      consent.

  - title: A data file is gone
    code: missing_data_file
    symptoms: >-
      One table fails with could not open file, no such file or directory, or with error 1812, tablespace is
      missing.
    evidence: >-
      Map the path to its table or index, and see whether the file was moved or its volume isn't mounted.
    sql:
      postgres: >-
        SELECT spcname, pg_tablespace_location(oid) FROM pg_tablespace; SELECT oid::regclass, relkind,
        pg_relation_filepath(oid) FROM pg_class WHERE relnamespace = current_schema()::regnamespace AND
        relkind IN ('r', 'i')
      mysql: >-
        SELECT tablespace_name, file_name, status FROM information_schema.files; SELECT logged, error_code,
        data FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged DESC LIMIT
        15
    cause: >-
      A clean-up, an incomplete restore or a lost mount took away a file that the catalogue still lists.
    repair: >-
      Put the file or mount back. An index can be rebuilt, while a table's file must come from a backup.
    risk: >-
      An empty file in its place, or a recreated table, hides the error and loses the rows.

  - title: The system's sort order changed
    code: collation_changed
    symptoms: >-
      After an operating system upgrade, lookups on text miss rows that exist, and a warning reports a
      collation version mismatch.
    evidence: >-
      Compare the recorded collation versions with the actual ones.
    sql:
      postgres: >-
        SELECT datname, datcollate, datcollversion, pg_database_collation_actual_version(oid) FROM
        pg_database; SELECT collname, collversion FROM pg_collation WHERE collversion <>
        pg_collation_actual_version(oid)
    cause: >-
      Text indexes were built in the old library's order, and searches now descend them by the new one.
    repair: >-
      REINDEX each index on text in that collation, and only then refresh the recorded version with ALTER
      DATABASE or ALTER COLLATION.
    risk: >-
      Refreshing the version alone silences the warning and leaves the indexes wrong. Duplicates may have
      slipped in.

  - title: Rows break the application's rules
    code: inconsistent_data
    symptoms: >-
      Joins lose rows, totals disagree, or a lookup that expects one row gets several. Adding a constraint
      fails on duplicate or orphaned rows.
    evidence: >-
      Count the offenders with an anti-join or GROUP BY, and find out how they got past the constraints.
    sql:
      postgres: >-
        SELECT conrelid::regclass, conname FROM pg_constraint WHERE NOT convalidated; SELECT
        tgrelid::regclass, tgname FROM pg_trigger WHERE tgenabled = 'D'
      mysql: >-
        SELECT @@global.foreign_key_checks, @@global.unique_checks; SELECT table_name, constraint_name,
        constraint_type, enforced FROM information_schema.table_constraints WHERE table_schema = database()
    cause: >-
      A load ran with checks off, or the rule was never a constraint. Turning checks back on doesn't examine
      existing rows.
    repair: >-
      Keep a copy of the offending rows, correct them by a rule that their owner confirms, and add or validate
      the constraint.
    risk: >-
      Which duplicate is the true one is a business question, and deletes may cascade.
