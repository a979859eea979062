format: 1
entries:
  - title: Statistics predate a large change
    code: stale_statistics
    symptoms: >-
      A query became slow after a bulk load or delete. Estimated rows differ from actual rows by orders of
      magnitude, often with a nested loop over an estimate of one row.
    evidence: >-
      Compare n_mod_since_analyze with the table's size, and find the lowest plan node whose estimate is
      wrong.
    sql:
      postgres: >-
        SELECT relname, n_live_tup, n_mod_since_analyze, last_analyze, last_autoanalyze FROM
        pg_stat_user_tables ORDER BY n_mod_since_analyze DESC LIMIT 10
    cause: >-
      The planner still uses the old distribution, in which the new values are rare or absent.
    repair: >-
      Run ANALYZE on the table, add it to the load job, and lower the table's autovacuum_analyze_scale_factor.
    risk: >-
      ANALYZE blocks neither reads nor writes, but can change other plans. Switching off a join method hides
      the cause.

  - title: InnoDB's statistics or a histogram are out of date
    code: stale_statistics
    symptoms: >-
      After a bulk load, the optimizer picks a poor index or join order. Row estimates and index cardinality
      are far from the true counts.
    evidence: >-
      Compare n_rows and last_update with the table, and look for STATS_AUTO_RECALC=0 and old histograms.
    sql:
      mysql: >-
        SELECT table_name, n_rows, clustered_index_size, last_update FROM mysql.innodb_table_stats WHERE
        database_name = database(); SELECT table_name, create_options FROM information_schema.tables WHERE
        table_schema = database(); SELECT @@global.innodb_stats_auto_recalc
    cause: >-
      Persistent statistics are recalculated only after a tenth of the rows change, and only if that is
      enabled. By default histograms aren't refreshed at all.
    repair: >-
      Run ANALYZE TABLE, with UPDATE HISTOGRAM for columns that have one, and turn automatic recalculation
      back on.
    risk: >-
      Other plans may change. A forced index hides the fault, and goes wrong when the data changes again.

  - title: A table or expression was never analyzed
    code: missing_statistics
    symptoms: >-
      Plans are poor after a restore, an upgrade or a new expression index, or on a temporary or partitioned
      table. Estimates are fixed fractions, such as 0.5% of the rows.
    evidence: >-
      Look for tables with no rows in pg_stats, and for columns whose statistics target is 0.
    sql:
      postgres: >-
        SELECT relname, relkind, reltuples FROM pg_class c WHERE relkind IN ('r', 'p', 'm') AND relnamespace =
        current_schema()::regnamespace AND NOT EXISTS (SELECT FROM pg_stats WHERE tablename = c.relname);
        SELECT attrelid::regclass, attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE
        attstattarget = 0 AND attnum > 0 AND NOT attisdropped AND relkind = 'r'
    cause: >-
      Dumps and pg_upgrade carry no statistics, and autovacuum analyzes neither temporary tables nor
      partitioned parents.
    repair: >-
      Run ANALYZE on the table, after resetting any target of 0. CREATE STATISTICS gives an unindexed
      expression its own.
    risk: >-
      Analyzing a partitioned parent samples every partition, which can take long.

  - title: An unindexed column has no histogram
    code: missing_statistics
    symptoms: >-
      A join starts from the wrong table. EXPLAIN shows filtered as 10, 11.11 or 33.33 for a condition that
      really keeps almost all rows or almost none.
    evidence: >-
      Compare the filtered estimate with the true share, and see which columns have histograms.
    sql:
      mysql: >-
        SELECT table_name, column_name, histogram->>'$."last-updated"' AS updated FROM
        information_schema.column_statistics WHERE schema_name = database()
    cause: >-
      With neither an index nor a histogram, MySQL guesses a condition's selectivity from its operator.
    repair: >-
      Run ANALYZE TABLE ... UPDATE HISTOGRAM ON the column, or index it if the condition is selective.
    risk: >-
      A histogram gives no faster access path, and goes stale unless it is refreshed or made with AUTO UPDATE.

  - title: The sample is too small for skewed data
    code: insufficient_statistics
    symptoms: >-
      A query is fast for most values and slow for a few, even just after ANALYZE. Estimates or plans change
      from one analysis to the next.
    evidence: >-
      Compare the true frequency of the slow value with its estimate, and check the size of the sample.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('default_statistics_target');
        SELECT tablename, attname, n_distinct, cardinality(most_common_freqs) AS common_values FROM pg_stats
        WHERE schemaname = current_schema()
      mysql: >-
        SELECT @@global.innodb_stats_persistent_sample_pages; SELECT table_name, index_name, stat_name,
        stat_value, sample_size FROM mysql.innodb_index_stats WHERE database_name = database() AND stat_name
        LIKE 'n\_diff%'
    cause: >-
      A small sample misses frequent values and misjudges the number of distinct ones, so an average stands in
      for very unequal groups.
    repair: >-
      Raise the column's SET STATISTICS target on PostgreSQL, or the table's STATS_SAMPLE_PAGES on MySQL, and
      analyze again.
    risk: >-
      Larger samples lengthen analysis, and on PostgreSQL planning too. Raise them for one table before the
      whole server.

  - title: Conditions on related columns are underestimated
    code: correlated_columns
    symptoms: >-
      Each condition alone is estimated well, but together they are estimated at far too few rows, and a
      nested loop runs many times. ANALYZE doesn't help.
    evidence: >-
      Compare the estimates for the conditions apart and together, and look for extended statistics.
    sql:
      postgres: >-
        SELECT tablename, statistics_name, attnames, kinds, dependencies FROM pg_stats_ext
    cause: >-
      The planner multiplies selectivities as if the columns were independent, though one implies the other,
      as a city does its country.
    repair: >-
      Run CREATE STATISTICS with dependencies, mcv and ndistinct on the columns, and then ANALYZE.
    risk: >-
      The statistics are empty until the table is analyzed, and they don't improve estimates of join
      conditions.

  - title: Statistics were set by hand
    code: overridden_statistics
    symptoms: >-
      Estimates are absurd for one table or column, and bad plans survive routine maintenance.
    evidence: >-
      On PostgreSQL look for an n_distinct option on the column. On MySQL compare the stored statistics with
      true counts.
    sql:
      postgres: >-
        SELECT attrelid::regclass, attname, attoptions FROM pg_attribute WHERE attoptions IS NOT NULL
      mysql: >-
        SELECT table_name, index_name, stat_name, stat_value, last_update FROM mysql.innodb_index_stats WHERE
        database_name = database() AND stat_name LIKE 'n\_diff%'
    cause: >-
      Someone pinned a value to steer an old plan, and the data has since moved away from it.
    repair: >-
      On PostgreSQL, RESET the column's n_distinct and analyze. On MySQL, run ANALYZE TABLE and restore
      STATS_AUTO_RECALC.
    risk: >-
      The override may protect another query. Note its value before removing it.
