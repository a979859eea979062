format: 1
entries:
  - title: A selective filter has no index
    code: missing_index
    symptoms: >-
      A lookup that returns few rows is slow, and gets slower as the table grows. The plan has a Seq Scan or
      Table scan, with many rows removed by the filter.
    evidence: >-
      Compare rows read with rows returned, and check that no index begins with the filtered or joined column.
    sql:
      postgres: >-
        SELECT relname, seq_scan, seq_tup_read, idx_scan, n_live_tup FROM pg_stat_user_tables ORDER BY
        seq_tup_read DESC LIMIT 10; SELECT indexdef FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog',
        'information_schema')
      mysql: >-
        SELECT count_star, sum_rows_sent, sum_rows_examined, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10; SELECT table_name, index_name, group_concat(coalesce(column_name, expression) ORDER BY
        seq_in_index) AS key_parts, max(cardinality) AS cardinality FROM information_schema.statistics WHERE
        table_schema = database() GROUP BY table_name, index_name
    cause: >-
      Without an index, the only way to find the rows is a full scan of the table.
    repair: >-
      Create an index with the equality columns first, then the range or sort column. Use CONCURRENTLY on
      PostgreSQL; InnoDB builds online by default.
    risk: >-
      Each index costs space and write time. The build waits for open transactions, and won't help a filter
      that matches much of the table.

  - title: A foreign key's child column has no index
    code: unindexed_foreign_key
    symptoms: >-
      Deleting a parent row or changing its key is slow, though the plan is a primary key lookup. EXPLAIN
      ANALYZE puts the time in a trigger for a constraint.
    evidence: >-
      List the foreign keys whose first column leads no index of the referencing table.
    sql:
      postgres: >-
        SELECT conrelid::regclass, conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f'
        AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = conkey[1] AND
        indisvalid)
    cause: >-
      PostgreSQL doesn't index the referencing side by itself, so each check or cascade scans the child table
      once for each parent row.
    repair: >-
      Create an index on the referencing columns, concurrently, at every level of the cascade.
    risk: >-
      Dropping the constraint or disabling its triggers is as fast, and leaves orphaned rows.

  - title: An index doesn't fit the query
    code: wrong_index_definition
    symptoms: >-
      A query is slow although an index mentions its columns. The plan reads much of the index and filters,
      sorts after it, or ignores it.
    evidence: >-
      Compare the index's column order, direction, prefix length, operator class and predicate with the
      query's conditions and order.
    sql:
      postgres: >-
        SELECT indexdef FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
      mysql: >-
        SELECT table_name, index_name, group_concat(coalesce(column_name, expression) ORDER BY seq_in_index)
        AS key_parts, max(cardinality) AS cardinality FROM information_schema.statistics WHERE table_schema =
        database() GROUP BY table_name, index_name
    cause: >-
      A B-tree narrows a search only by its leading columns, up to the first range. A partial index serves
      only queries that imply its predicate.
    repair: >-
      Build an index in the order that the query needs, and confirm that the plan uses it.
    risk: >-
      Other queries or a unique rule may rely on the old index, so leave it until its use has been measured.

  - title: A concurrent index build failed
    code: invalid_index
    symptoms: >-
      An index shows in the schema, marked INVALID, and the planner never uses it. Queries do a Seq Scan after
      a migration was interrupted.
    evidence: >-
      Look for indisvalid = false, and make sure that no build is still running.
    sql:
      postgres: >-
        SELECT indexrelid::regclass, indrelid::regclass, indisready, indisunique FROM pg_index WHERE NOT
        indisvalid; SELECT pid, phase FROM pg_stat_progress_create_index
    cause: >-
      CREATE INDEX CONCURRENTLY was cancelled or met duplicates. It leaves its entry behind, and a retry with
      IF NOT EXISTS skips it.
    repair: >-
      Remove what made the build fail, then run REINDEX INDEX CONCURRENTLY, or drop the index and create it
      again.
    risk: >-
      Setting indisvalid by hand makes queries trust an incomplete index. Duplicates that stopped a unique
      build need a business decision.

  - title: An index is hidden from the optimizer
    code: invisible_index
    symptoms: >-
      A query changed to a table scan after an index clean-up. The index still exists, marked INVISIBLE, and
      isn't among the possible keys.
    evidence: >-
      Check is_visible. A hint that names the index fails with error 1176.
    sql:
      mysql: >-
        SELECT DISTINCT table_name, index_name FROM information_schema.statistics WHERE table_schema =
        database() AND is_visible = 'NO'
    cause: >-
      The index was made invisible to test whether it could be dropped, and some query did need it.
    repair: >-
      Run ALTER TABLE ... ALTER INDEX ... VISIBLE. The index was kept up to date, so only metadata changes.
    risk: >-
      Other indexes may be hidden on purpose. Switching on use_invisible_indexes exposes all of them at once.

  - title: Too many indexes slow down writes
    code: redundant_indexes
    symptoms: >-
      Inserts and updates are slow and write much log, while reads are fine. The indexes are far larger than
      their table.
    evidence: >-
      Find indexes that repeat another, or are a prefix of one, and those that are never scanned.
    sql:
      postgres: >-
        SELECT relname, idx_scan, pg_get_indexdef(indexrelid) FROM pg_stat_user_indexes ORDER BY relname,
        idx_scan
      mysql: >-
        SELECT table_name, redundant_index_name, redundant_index_columns, dominant_index_name FROM
        sys.schema_redundant_indexes WHERE table_schema = database()
    cause: >-
      Each inserted row is written to every index, whether or not any query reads it.
    repair: >-
      Drop exact duplicates and covered prefixes, one at a time. On MySQL, make each invisible first as a
      trial.
    risk: >-
      An index that is never scanned may enforce uniqueness, back a foreign key, or serve a replica or a
      monthly job.

  - title: A table has no primary key
    code: missing_primary_key
    symptoms: >-
      A replica lags badly on updates and deletes of one table, duplicates appear, or DDL fails with error
      3750 under sql_require_primary_key.
    evidence: >-
      List the tables without a primary key, and look for a column that is unique and never NULL.
    sql:
      mysql: >-
        SELECT table_name, table_rows FROM information_schema.tables t WHERE table_schema = database() AND
        table_type = 'BASE TABLE' AND NOT EXISTS (SELECT 1 FROM information_schema.table_constraints c WHERE
        c.table_schema = t.table_schema AND c.table_name = t.table_name AND constraint_type = 'PRIMARY KEY')
    cause: >-
      InnoDB's hidden row id is local to one server, so a replica must search the table for the rows of each
      change.
    repair: >-
      Add a primary key on a natural key, or on an invisible AUTO_INCREMENT column, which leaves SELECT * as
      it was.
    risk: >-
      The table is rebuilt. A visible new column breaks inserts that don't list their columns.

  - title: A sequence has reached its maximum
    code: sequence_exhausted
    symptoms: >-
      Every insert fails with nextval: reached maximum value of sequence, SQLSTATE 2200H. Reads and updates
      work.
    evidence: >-
      Compare last_value with max_value, and check the types of the sequence, its column and the columns that
      refer to it.
    sql:
      postgres: >-
        SELECT sequencename, data_type, last_value, max_value, cycle FROM pg_sequences
    cause: >-
      The sequence has a small type or a MAXVALUE. Rolled-back and conflicting inserts use up values too.
    repair: >-
      Raise MAXVALUE or run ALTER SEQUENCE ... AS bigint, and widen the key and its referencing columns if
      they are too narrow.
    risk: >-
      Widening rewrites the table under an exclusive lock. CYCLE or a restart hands out keys that are in use.

  - title: An auto-increment column is at its limit
    code: sequence_exhausted
    symptoms: >-
      Inserts fail with error 1062, a duplicate entry for the primary key at a value such as 127, 65535 or
      2147483647, or with error 1467.
    evidence: >-
      Compare the table's next AUTO_INCREMENT value with the largest that the column's type holds.
    sql:
      mysql: >-
        SELECT table_name, column_name, column_type, auto_increment, max_value FROM
        sys.schema_auto_increment_columns WHERE table_schema = database()
    cause: >-
      The counter can't pass the type's maximum. Failed inserts, INSERT IGNORE and upserts use up values
      without adding rows.
    repair: >-
      Widen the column and every column that refers to it, restating AUTO_INCREMENT and NOT NULL in the MODIFY
      clause.
    risk: >-
      The table is copied while writes wait. Foreign keys must match in type, so any that are dropped for the
      change must be put back.

  - title: A sequence lags behind its table
    code: sequence_behind_data
    symptoms: >-
      After an import or restore, inserts fail because a duplicate key value violates the primary key's unique
      constraint, with a higher key each time.
    evidence: >-
      Compare the sequence's last_value with the largest key in its table.
    sql:
      postgres: >-
        SELECT schemaname, sequencename, last_value, increment_by FROM pg_sequences
    cause: >-
      Rows that are loaded with explicit keys, or by logical replication, don't advance the sequence.
    repair: >-
      Call setval on pg_get_serial_sequence of the column, with the column's maximum. Check the other tables
      of the same load.
    risk: >-
      Deleting the colliding rows loses data. setval isn't undone by a rollback, and must never move a live
      sequence backwards.

  - title: A column is too narrow
    code: column_type_overflow
    symptoms: >-
      Some writes fail with value too long, data too long for column, numeric field overflow or out of range
      value.
    evidence: >-
      Compare the refused value with the column's type, and follow it into audit and summary tables.
    sql:
      postgres: >-
        SELECT table_name, column_name, data_type, character_maximum_length, numeric_precision FROM
        information_schema.columns WHERE table_schema = current_schema() AND table_name NOT LIKE 'pg\_%'
      mysql: >-
        SELECT table_name, column_name, column_type FROM information_schema.columns WHERE table_schema =
        database(); SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1264, 1406)
    cause: >-
      Valid values have outgrown the length or range that was chosen for the column.
    repair: >-
      Widen the column and its copies. A longer varchar usually changes only metadata, while a wider integer
      rewrites the table.
    risk: >-
      Relaxing strict mode or casting truncates data. MySQL's MODIFY drops any attribute that isn't restated,
      and PostgreSQL makes you recreate dependent views.

  - title: Joined columns differ in character set or collation
    code: collation_mismatch
    symptoms: >-
      A join on strings ignores its index, or fails with error 1267, illegal mix of collations. Emoji fail
      with error 1366, incorrect string value.
    evidence: >-
      Compare the character sets and collations of both columns. The plan may show convert() around one.
    sql:
      mysql: >-
        SELECT table_name, column_name, character_set_name, collation_name FROM information_schema.columns
        WHERE table_schema = database() AND collation_name IS NOT NULL
    cause: >-
      Tables were made under different defaults. The column with the narrower character set is converted for
      each row, and two collations of one set may not be comparable.
    repair: >-
      Convert the odd column to the character set and collation of the others, normally utf8mb4.
    risk: >-
      The table is rebuilt, and values that were distinct may become equal and break a unique key. Converting
      to a narrower set loses characters.

  - title: No partition takes the new rows
    code: missing_partition
    symptoms: >-
      Inserts began to fail at the start of a day, month or year: no partition of relation found for row, or
      error 1526, table has no partition for value.
    evidence: >-
      Compare the refused key with the partitions' bounds.
    sql:
      postgres: >-
        SELECT relname, pg_get_expr(relpartbound, oid) AS bounds FROM pg_class WHERE relispartition AND
        relkind IN ('r', 'p')
      mysql: >-
        SELECT table_name, partition_name, partition_expression, partition_description FROM
        information_schema.partitions WHERE table_schema = database() AND partition_name IS NOT NULL
    cause: >-
      Partitions are made ahead of time by a job or by hand, and the last one has run out.
    repair: >-
      Add the missing partition and a few more, on the same scheme, and repair the job that makes them.
    risk: >-
      A catch-all partition hides the fault and must be split later. Adding a partition briefly locks the
      parent table.

  - title: A query reads every partition
    code: partition_pruning_failure
    symptoms: >-
      A query for one period is slow, and its plan lists all partitions of the table.
    evidence: >-
      Compare the filter with the partition key, looking for a function, a cast or another column.
    sql:
      postgres: >-
        SELECT partrelid::regclass, pg_get_partkeydef(partrelid) FROM pg_partitioned_table; SELECT name,
        setting, unit, source FROM pg_settings WHERE name IN ('enable_partition_pruning')
      mysql: >-
        SELECT DISTINCT table_name, partition_method, partition_expression FROM information_schema.partitions
        WHERE table_schema = database() AND partition_name IS NOT NULL
    cause: >-
      Partitions are skipped only for direct comparisons of the key. MySQL prunes date ranges only through a
      few functions, such as TO_DAYS and YEAR.
    repair: >-
      Add a plain range on the partition key to the query or view. If the filter is on another column, index
      it in each partition.
    risk: >-
      The added range must follow from the original condition, or rows go missing.

  - title: Thousands of partitions make planning slow
    code: too_many_partitions
    symptoms: >-
      Simple queries spend longer in planning than in execution. Sessions take many relation locks, wait on
      LockManager and grow in memory.
    evidence: >-
      Count the partitions, and compare planning time with execution time.
    sql:
      postgres: >-
        SELECT inhparent::regclass, count(*) FROM pg_inherits GROUP BY 1 ORDER BY 2 DESC LIMIT 10
    cause: >-
      Each partition that isn't pruned at planning time is opened, locked and costed, with all of its indexes.
    repair: >-
      Filter on the partition key with constants, and merge small old partitions into larger ones.
    risk: >-
      Detaching or dropping a partition removes its rows from the table. Merging moves data under locks.

  - title: A constraint refuses valid rows
    code: wrong_constraint
    symptoms: >-
      After a release, legitimate writes fail because a row violates a check constraint, a unique key or a
      foreign key.
    evidence: >-
      Read the constraint that the error names, and compare it with the business rule and the refused row.
    sql:
      postgres: >-
        SELECT conrelid::regclass, conname, convalidated, pg_get_constraintdef(oid) FROM pg_constraint WHERE
        connamespace = current_schema()::regnamespace AND contype <> 'p'
      mysql: >-
        SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema
        = database(); SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1062, 1452, 3819)
    cause: >-
      The constraint is stricter than the rule: it lacks a new allowed value, or a unique key lacks a column.
    repair: >-
      Add the corrected constraint and drop the old one in the same statement, so that the table is never
      unguarded.
    risk: >-
      The constraint may be right and the application wrong. Dropping it with no replacement lets bad rows in.

  - title: Stored code refers to something that is gone
    code: broken_dependency
    symptoms: >-
      After a migration, a statement fails on an unknown column, or a relation or function that does not
      exist, which it never mentions. MySQL gives error 1356 for a view that references invalid tables.
    evidence: >-
      Search the views, routines and triggers for the old name.
    sql:
      postgres: >-
        SELECT p.oid::regprocedure, provolatile, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE lanname IN ('sql', 'plpgsql') AND pronamespace::regnamespace::text NOT IN ('pg_catalog',
        'information_schema')
      mysql: >-
        SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = database();
        SELECT routine_name, is_deterministic, routine_definition FROM information_schema.routines WHERE
        routine_schema = database(); SELECT trigger_name, action_statement FROM information_schema.triggers
        WHERE trigger_schema = database()
    cause: >-
      Routine bodies, and MySQL's views and triggers, are resolved by name when they run, so a rename or drop
      succeeds and breaks them.
    repair: >-
      Redefine the dependent object with the new name, keeping its output columns, security mode and grants.
    risk: >-
      Undoing the rename breaks code that already uses the new name. Dropping the object loses what it did.

  - title: Large values make rows costly
    code: wide_rows
    symptoms: >-
      Listing a few rows reads or sends many megabytes. Writes may fail with row size too large, or an index
      row size that exceeds the maximum.
    evidence: >-
      Compare the average row's size with the columns that the query needs.
    sql:
      postgres: >-
        SELECT tablename, attname, avg_width FROM pg_stats WHERE schemaname = current_schema() ORDER BY
        avg_width DESC LIMIT 10; SELECT relname, pg_relation_size(reltoastrelid) AS toast_bytes FROM pg_class
        WHERE reltoastrelid <> 0 AND relnamespace = current_schema()::regnamespace
      mysql: >-
        SELECT table_name, row_format, avg_row_length, data_length FROM information_schema.tables WHERE
        table_schema = database()
    cause: >-
      Documents or blobs are stored with frequently read columns, and are fetched and decompressed whenever
      they are touched.
    repair: >-
      Read only the needed columns, from a covering index if possible. Index a hash of a long value. On MySQL
      use ROW_FORMAT=DYNAMIC.
    risk: >-
      Moving columns to another table changes the application's SQL, and shortening values loses data.

  - title: A busy table isn't InnoDB
    code: wrong_storage_engine
    symptoms: >-
      Sessions show Waiting for table level lock, one slow read stalls all writes, and ROLLBACK warns that
      some changes couldn't be rolled back. The table is MyISAM.
    evidence: >-
      List the tables of other engines, and see whether Table_locks_waited grows.
    sql:
      mysql: >-
        SELECT table_name, engine FROM information_schema.tables WHERE table_schema = database() AND engine <>
        'InnoDB'; SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Table_locks_waited')
    cause: >-
      MyISAM and MEMORY lock whole tables, and have neither transactions nor foreign keys.
    repair: >-
      Run ALTER TABLE ... ENGINE = InnoDB, and check default_storage_engine.
    risk: >-
      The table is copied while writes wait, and takes more space. An AUTO_INCREMENT column must lead an index
      in InnoDB.
