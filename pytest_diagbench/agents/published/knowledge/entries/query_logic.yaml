format: 1
entries:
  - title: A subquery runs once for each outer row
    code: correlated_subquery
    symptoms: >-
      A report or list is slow, and its time grows with the product of two tables' sizes. The plan has a
      SubPlan or a dependent subquery with thousands of loops.
    evidence: >-
      Multiply the subquery's rows by its loops in an analyzed plan. Rows examined far exceed rows returned.
    sql:
      postgres: >-
        SELECT calls, rows, shared_blks_hit, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC
        LIMIT 10
      mysql: >-
        SELECT count_star, sum_rows_sent, sum_rows_examined, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10
    cause: >-
      The subquery refers to the outer row, and the optimizer can't turn it into a join. Aggregates in the
      select list are the usual form.
    repair: >-
      Aggregate once with GROUP BY or a window function, and join the result. If the SQL is fixed, index the
      correlated column so that each run is a lookup.
    risk: >-
      An inner join loses the outer rows that had no match, and a count that was 0 becomes NULL. Compare the
      results.

  - title: A loop does the work of one statement
    code: row_by_row_processing
    symptoms: >-
      A batch or procedure call is slow although each statement in it is fast. One tiny statement has a huge
      number of calls.
    evidence: >-
      Compare each statement's calls with the number of business operations, and read the routine for a cursor
      or loop.
    sql:
      postgres: >-
        SELECT calls, rows, calls, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC LIMIT 10;
        SELECT p.oid::regprocedure, provolatile, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE lanname IN ('sql', 'plpgsql') AND pronamespace::regnamespace::text NOT IN ('pg_catalog',
        'information_schema')
      mysql: >-
        SELECT routine_name, is_deterministic, routine_definition FROM information_schema.routines WHERE
        routine_schema = database(); SELECT object_name, count_star, count_statements, sum_rows_examined FROM
        performance_schema.events_statements_summary_by_program WHERE object_schema = database()
    cause: >-
      Each pass through the loop pays for execution, index descents and perhaps a commit, which one set-based
      statement pays once.
    repair: >-
      Replace the loop with one INSERT ... SELECT, or an UPDATE with a join, and keep the routine's signature
      and grants.
    risk: >-
      A loop may depend on its order or on its own earlier writes. One large statement also holds its locks
      for longer.

  - title: An expression hides an indexed column
    code: non_sargable_predicate
    symptoms: >-
      A lookup is slow and scans the whole table although the column has an index. The filter wraps the column
      in a function, cast or arithmetic, such as lower(), date() or coalesce().
    evidence: >-
      The plan's filter shows the expression, and the index is on the bare column.
    sql:
      postgres: >-
        SELECT indexdef FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
      mysql: >-
        SELECT table_name, index_name, group_concat(coalesce(column_name, expression) ORDER BY seq_in_index)
        AS key_parts, max(cardinality) AS cardinality FROM information_schema.statistics WHERE table_schema =
        database() GROUP BY table_name, index_name
    cause: >-
      An index is ordered by the stored values, and says nothing about the order of a function of them.
    repair: >-
      Move the computation to the constant's side, for example as a half-open date range. If the SQL is fixed,
      create an index on exactly that expression and analyze the table.
    risk: >-
      Ranges on timestamps depend on the time zone. An indexed expression must be deterministic, and must
      match the query's in type and collation.

  - title: A string column is compared with a number
    code: implicit_type_conversion
    symptoms: >-
      A lookup by a code or reference does a table scan although the column is indexed. Warning 1739 says that
      an index can't be used due to type or collation conversion.
    evidence: >-
      Compare the column's type with the literal or the joined column. EXPLAIN lists the index as possible,
      and doesn't look up by it.
    sql:
      mysql: >-
        SELECT table_name, column_name, column_type FROM information_schema.columns WHERE table_schema =
        database() AND column_key <> ''
    cause: >-
      MySQL compares a string with a number as floating point. Many strings equal the same number, so every
      row must be converted.
    repair: >-
      Quote the literal or bind it as a string. Where two joined columns differ, give them one type.
    risk: >-
      The results can change, as '007' equals 7 but not '7'. Changing a column's type rebuilds the table and
      can lose leading zeros.

  - title: An integer column is cast to match its parameter
    code: implicit_type_conversion
    symptoms: >-
      A lookup by key does a Seq Scan, and its Filter shows the column cast, as in (id)::numeric.
    evidence: >-
      Look for casts on the column's side of the plan's conditions, and compare the types of columns and
      routine arguments.
    sql:
      postgres: >-
        SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema =
        current_schema() AND table_name NOT LIKE 'pg\_%'; SELECT p.oid::regprocedure, provolatile, prosrc FROM
        pg_proc p JOIN pg_language l ON l.oid = prolang WHERE lanname IN ('sql', 'plpgsql') AND
        pronamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')
    cause: >-
      No index operator compares the two types, so PostgreSQL converts the column to the wider type for each
      row.
    repair: >-
      Cast the value to the column's type, or correct the parameter's declaration. An index on the cast helps
      where neither can change.
    risk: >-
      Casting a fraction to an integer rounds it. ALTER COLUMN TYPE usually rewrites the table under an
      exclusive lock.

  - title: A pattern begins with a wildcard
    code: leading_wildcard_search
    symptoms: >-
      A text search with LIKE '%word%' or a suffix match is slow, and reads every row whatever indexes exist.
    evidence: >-
      The plan filters a full scan by the pattern. Find out whether users need substrings, suffixes or whole
      words.
    sql:
      postgres: >-
        SELECT name, installed_version FROM pg_available_extensions WHERE name = 'pg_trgm'; SELECT indexdef
        FROM pg_indexes WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
      mysql: >-
        SELECT table_name, index_name, group_concat(coalesce(column_name, expression) ORDER BY seq_in_index)
        AS key_parts, max(cardinality) AS cardinality FROM information_schema.statistics WHERE table_schema =
        database() GROUP BY table_name, index_name
    cause: >-
      A B-tree can narrow a search only by a known prefix.
    repair: >-
      On PostgreSQL, a GIN index with gin_trgm_ops serves LIKE and ILIKE unchanged. On MySQL, use a FULLTEXT
      index and MATCH for words. For suffixes, index the reversed string and search by prefix.
    risk: >-
      Full-text search matches other rows than LIKE does. Trigram indexes are large, slow down writes, and do
      little for patterns under three characters.

  - title: Late pages of a list are slow
    code: deep_offset_pagination
    symptoms: >-
      The first page is fast and each later page is slower. An export that pages with LIMIT and OFFSET takes
      quadratic time.
    evidence: >-
      The node below the limit returns as many rows as the offset plus the page.
    sql:
      postgres: >-
        SELECT calls, rows, shared_blks_hit, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC
        LIMIT 10
      mysql: >-
        SELECT count_star, sum_rows_sent, sum_rows_examined, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10
    cause: >-
      OFFSET produces all of the skipped rows and then throws them away.
    repair: >-
      Page by key: ask for rows after the last one seen, in the order of an index. Otherwise page through a
      narrow covering index and join only that page to the table.
    risk: >-
      The order needs a unique tie-breaker, or rows are skipped and repeated. Paging by key can't jump to a
      page number.

  - title: A join lacks part of its condition
    code: cartesian_join
    symptoms: >-
      A query returns duplicates or inflated totals, or hides them with DISTINCT and is very slow. The plan
      has a nested loop or hash join with no condition.
    evidence: >-
      Look for a join whose rows are near the product of its inputs, and compare its condition with the
      foreign keys.
    sql:
      postgres: >-
        SELECT viewname, definition FROM pg_views WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
        AND viewname NOT LIKE 'pg\_%'
      mysql: >-
        SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = database()
    cause: >-
      A join condition is missing or incomplete, or two independent one-to-many tables are joined to the same
      parent.
    repair: >-
      Add the missing condition. Aggregate each child table by itself before joining, or use EXISTS where only
      presence matters.
    risk: >-
      Removing the multiplication changes sums and counts, so confirm which result is the intended one.

  - title: A statement computes more than it returns
    code: needless_work
    symptoms: >-
      A small result is slow to produce. The plan sorts, removes duplicates from, counts or joins many rows
      that never reach the output.
    evidence: >-
      Look for UNION where UNION ALL would do, count(*) used to test for existence, ORDER BY a random value,
      and joins in views that nothing reads.
    sql:
      postgres: >-
        SELECT calls, rows, total_exec_time, left(query, 300) AS query FROM pg_stat_statements ORDER BY 3 DESC
        LIMIT 10; SELECT viewname, definition FROM pg_views WHERE schemaname NOT IN ('pg_catalog',
        'information_schema') AND viewname NOT LIKE 'pg\_%'
      mysql: >-
        SELECT count_star, sum_rows_sent, sum_sort_rows, left(digest_text, 300) AS statement FROM
        performance_schema.events_statements_summary_by_digest WHERE schema_name = database() ORDER BY 3 DESC
        LIMIT 10; SELECT table_name, view_definition FROM information_schema.views WHERE table_schema =
        database()
    cause: >-
      The optimizer must do what the SQL says, and can seldom prove that a step has no effect on the result.
    repair: >-
      Remove the step: use EXISTS or UNION ALL, select only the needed columns, and filter before joining or
      aggregating.
    risk: >-
      DISTINCT and joins that look idle may matter on other data. Prove equivalence from constraints, not from
      today's rows.

  - title: A trigger makes each write slow
    code: expensive_trigger
    symptoms: >-
      Inserts or updates are slow while their own plans are trivial. The time grows with the size of another
      table.
    evidence: >-
      Read the triggers of the written table, and plan the statements inside them. PostgreSQL's EXPLAIN
      ANALYZE reports each trigger's time.
    sql:
      postgres: >-
        SELECT tgrelid::regclass, tgname, prosrc FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid WHERE NOT
        tgisinternal
      mysql: >-
        SELECT event_object_table, trigger_name, event_manipulation, action_statement FROM
        information_schema.triggers WHERE trigger_schema = database()
    cause: >-
      A row trigger scans a table or recomputes an aggregate for each changed row.
    repair: >-
      Index the trigger's lookups, apply only the difference to a summary, or skip the work when the relevant
      columns are unchanged.
    risk: >-
      Triggers keep audit trails and invariants. Dropping or disabling one removes the symptom and silently
      corrupts what it maintained.

  - title: A function in a filter is called for every row
    code: function_volatility
    symptoms: >-
      A comparison of an indexed column with a function of constants does a full table scan, and the function
      has as many calls as the table has rows.
    evidence: >-
      Check whether the function is declared VOLATILE or NOT DETERMINISTIC, which are the defaults.
    sql:
      postgres: >-
        SELECT p.oid::regprocedure, provolatile, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE lanname IN ('sql', 'plpgsql') AND pronamespace::regnamespace::text NOT IN ('pg_catalog',
        'information_schema')
      mysql: >-
        SELECT routine_name, is_deterministic, routine_definition FROM information_schema.routines WHERE
        routine_schema = database()
    cause: >-
      The optimizer must assume that each call may give another value, so it can't use the result as an index
      key.
    repair: >-
      Declare the function STABLE or IMMUTABLE on PostgreSQL, or recreate it as DETERMINISTIC on MySQL, if
      that is true. Otherwise compute the value once, before the query.
    risk: >-
      A false declaration gives stale results and corrupt expression indexes. Dropping a MySQL routine also
      drops the grants on it.

  - title: NOT IN meets a nullable column
    code: not_in_with_nulls
    symptoms: >-
      A query for unmatched rows suddenly returns nothing, or becomes very slow as the subquery grows. On
      PostgreSQL a hashed SubPlan turns into a plain one.
    evidence: >-
      Check whether the subquery's column allows or holds NULL, and whether the plan has an anti-join.
    sql:
      postgres: >-
        SELECT tablename, attname, null_frac FROM pg_stats WHERE schemaname = current_schema() AND null_frac >
        0
      mysql: >-
        SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = database() AND
        is_nullable = 'YES'
    cause: >-
      One NULL in the list makes NOT IN unknown for every unmatched row. That rule also keeps the optimizer
      from using an anti-join.
    repair: >-
      Write NOT EXISTS with an equality, and index the inner column.
    risk: >-
      NOT EXISTS also returns the outer rows whose own value is NULL. Deleting the rows with NULL loses data.

  - title: A recursive query doesn't end
    code: unbounded_recursion
    symptoms: >-
      A query over a hierarchy runs until it times out or fills the temporary space. MySQL stops it with error
      3636, recursive query aborted.
    evidence: >-
      Walk the hierarchy with a depth limit, and look for a row that is its own ancestor.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND state = 'active' ORDER BY xact_start
      mysql: >-
        SELECT @@global.cte_max_recursion_depth; SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (3636)
    cause: >-
      The data has a cycle or the recursive term lacks a stop condition, and UNION ALL keeps every repeat.
    repair: >-
      Correct the link that closes the cycle, if its right value is known. Guard the query with a path check,
      or PostgreSQL's CYCLE clause.
    risk: >-
      A higher depth limit only postpones the failure when there is a cycle, and a depth cut-off silently
      truncates deep trees.

  - title: A row security policy is costly
    code: expensive_row_policy
    symptoms: >-
      A query is fast for the owner or a superuser and slow for the application. Its plan has a filter or
      SubPlan that the SQL doesn't contain.
    evidence: >-
      Explain the query as the application's role, and read the policies and the functions that they call.
    sql:
      postgres: >-
        SELECT tablename, policyname, permissive, roles, cmd, qual, with_check FROM pg_policies
    cause: >-
      The policy runs a lookup or volatile function for each row. Conditions that aren't leakproof must also
      wait for it, and so can't use an index.
    repair: >-
      Index the policy's columns, mark its function STABLE if it is, and wrap per-session values in a scalar
      subquery so that they are computed once.
    risk: >-
      Disabling row security or granting BYPASSRLS exposes other tenants' rows.

  - title: A stored routine fails on some data
    code: routine_logic_error
    symptoms: >-
      A call fails with division by zero, a subquery that returns more than one row, or a similar error, or
      gives wrong totals. It often follows a release.
    evidence: >-
      Read the routine, view or trigger that the error's context names, and run its statements by themselves
      on the failing input.
    sql:
      postgres: >-
        SELECT p.oid::regprocedure, provolatile, prosrc FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE lanname IN ('sql', 'plpgsql') AND pronamespace::regnamespace::text NOT IN ('pg_catalog',
        'information_schema')
      mysql: >-
        SELECT routine_name, is_deterministic, routine_definition FROM information_schema.routines WHERE
        routine_schema = database(); SELECT error_name, sum_error_raised, last_seen FROM
        performance_schema.events_errors_summary_global_by_error WHERE error_number IN (1172, 1242, 1365)
    cause: >-
      The code assumes something that the schema doesn't guarantee, or a parameter has the same name as a
      column and is confused with it.
    repair: >-
      Correct the definition, with the same signature, owner, security mode and grants.
    risk: >-
      Swallowing the error hides wrong results. Rows that the faulty version wrote may need a correction of
      their own.

  - title: A materialized view is old or empty
    code: stale_materialized_view
    symptoms: >-
      A dashboard shows old figures, or fails because a materialized view has not been populated.
    evidence: >-
      Check ispopulated, and compare the view's rows with what its query gives now.
    sql:
      postgres: >-
        SELECT matviewname, ispopulated, hasindexes, definition FROM pg_matviews
    cause: >-
      A materialized view changes only when it is refreshed. It was created WITH NO DATA, or the job that
      refreshes it stopped.
    repair: >-
      Run REFRESH MATERIALIZED VIEW, on the views that it depends on first, and repair the job.
    risk: >-
      A plain refresh blocks readers. CONCURRENTLY doesn't, but needs a unique index and a view that is
      already populated.
