format: 1
entries:
  - title: A prepared statement keeps a plan that suits other values
    code: generic_plan
    symptoms: >-
      A prepared statement or function turns slow from its sixth execution on, while the same SQL with
      literals is fast. The plan shows $1 in place of values.
    evidence: >-
      Compare EXPLAIN (GENERIC_PLAN) with the plan for the real value, and check plan_cache_mode at every
      scope.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('plan_cache_mode'); SELECT
        setrole::regrole, setdatabase, setconfig FROM pg_db_role_setting
    cause: >-
      A generic plan is costed for an average parameter. It misjudges skewed values, and can't use a partial
      index whose predicate depends on one.
    repair: >-
      Set plan_cache_mode to force_custom_plan for the role or function, or remove a forced generic mode.
    risk: >-
      Each execution then pays for planning. Open connections keep their old role settings.

  - title: ORDER BY with LIMIT walks the wrong index
    code: limit_misleads_optimizer
    symptoms: >-
      A query for the latest few rows is slow for some values, and faster without its LIMIT. The plan scans
      the index of the sort column and filters out most rows.
    evidence: >-
      Look for an ordered index scan under a limit, whose actual rows read are far above the estimate.
    sql:
      postgres: >-
        SELECT indexdef FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
      mysql: >-
        SELECT table_name, index_name, group_concat(coalesce(column_name, expression) ORDER BY seq_in_index)
        AS key_parts, max(cardinality) AS cardinality FROM information_schema.statistics WHERE table_schema =
        database() GROUP BY table_name, index_name; SELECT @@global.optimizer_switch
    cause: >-
      The optimizer assumes that matching rows are spread evenly and expects to stop early, but they are rare
      or lie at the far end.
    repair: >-
      Create an index on the filter's columns followed by the sort column. On MySQL, prefer_ordering_index=off
      is a stopgap.
    risk: >-
      Dropping the sort column's index or changing a server-wide switch harms the queries for which that plan
      is right.

  - title: Tables are joined in a costly order
    code: bad_join_order
    symptoms: >-
      A join of many tables is slow although its estimates are sound. Large intermediate results are built
      before the selective table is reached.
    evidence: >-
      Find where the row counts swell in the plan, and check the limits on the optimizer's search.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('join_collapse_limit',
        'from_collapse_limit', 'geqo_threshold'); SELECT setrole::regrole, setdatabase, setconfig FROM
        pg_db_role_setting
      mysql: >-
        SELECT @@global.optimizer_search_depth, @@global.optimizer_prune_level; SELECT table_name,
        view_definition FROM information_schema.views WHERE table_schema = database()
    cause: >-
      The search was cut short by a limit, or outer joins fix the order, so the written order or a greedy one
      is used.
    repair: >-
      Restore or raise the limit for the role or statement, or write the selective table first. Index the join
      columns.
    risk: >-
      Planning time grows steeply with the number of tables. Turning an outer join into an inner one changes
      results.

  - title: A hint forces a bad plan
    code: harmful_hint
    symptoms: >-
      A query ignores an obviously better index or join order, and ANALYZE TABLE changes nothing. Its text or
      a view has FORCE INDEX, IGNORE INDEX, STRAIGHT_JOIN or an optimizer hint.
    evidence: >-
      Explain the statement with and without the hint.
    sql:
      mysql: >-
        SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = database();
        SELECT count_star, sum_rows_sent, sum_rows_examined, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10
    cause: >-
      The hint suited the data and indexes of its time, and overrules the optimizer now that they have
      changed.
    repair: >-
      Remove the hint from the statement, view or routine, and keep the rest of the definition.
    risk: >-
      Dropping an index that an index hint names makes the statement fail. The hint may still help for other
      parameters.

  - title: A filter isn't pushed into a view or subquery
    code: optimization_fence
    symptoms: >-
      Asking a view for one key is as slow as reading all of it. The plan has a CTE Scan or Materialize step
      with the filter above it.
    evidence: >-
      Read the view for MATERIALIZED, OFFSET, LIMIT, window functions, security_barrier or
      ALGORITHM=TEMPTABLE.
    sql:
      postgres: >-
        SELECT viewname, definition FROM pg_views WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
        AND viewname NOT LIKE 'pg\_%'
      mysql: >-
        SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = database();
        SELECT @@global.optimizer_switch
    cause: >-
      The inner query must be computed whole, because it was told to be, or because filtering first could
      change its result.
    repair: >-
      Remove the needless fence with NOT MATERIALIZED or ALGORITHM=MERGE, or filter on the grouping or
      partitioning column.
    risk: >-
      Filtering before a window or a limit changes the answer, and a security barrier is there to keep rows
      from leaking.

  - title: A long IN list falls back to a scan
    code: range_optimizer_limit
    symptoms: >-
      A query is fast with a short IN list and does a table scan with a long one. Warning 3170 says that the
      memory capacity for range_optimizer_max_mem_size was exceeded.
    evidence: >-
      Run SHOW WARNINGS after the EXPLAIN, and compare the list's length with both limits.
    sql:
      mysql: >-
        SELECT @@global.range_optimizer_max_mem_size, @@global.eq_range_index_dive_limit; SELECT error_name,
        sum_error_raised, last_seen FROM performance_schema.events_errors_summary_global_by_error WHERE
        error_number IN (3170)
    cause: >-
      Range analysis is abandoned at its memory limit. From eq_range_index_dive_limit values on, estimates
      also come from averages.
    repair: >-
      Restore or raise range_optimizer_max_mem_size, whose default is 8 MB, or send the keys in batches.
    risk: >-
      A value of 0 removes the limit, so that one statement can use a great deal of memory.
