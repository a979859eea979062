format: 1
definitions:
  - name: statistics
    description: >-
      The optimizer's statistics are missing, stale or too coarse, so it misjudges row counts and picks a
      costly plan for a sound query on a sound schema.
    signs:
      - duration of any statement
      - maximum statement execution time
      - query canceled
      - examine more than MAX_JOIN_SIZE rows
    breaks:
      - {condition: sound_statistics, because: the statistics are wrong on purpose}
    playbook:
      staging: >-
        Load skewed data and analyze it in `setup.sql`. In the fault, change the rows, analyze, and change
        them back, or overwrite the statistics, so that the data is as it was and only the estimates differ.
        Query it with a join whose order or method hangs on the estimate, and use `{kind: slow, measure:
        work}`.
      engines:
        postgres: >-
          Analyze while a column is all NULL or all one value, and the planner will pick a nested loop.
          Autovacuum analyzes the table again unless the change stays below its threshold or the table's own
          options hold it off.
        mysql: >-
          Set STATS_AUTO_RECALC=0 on the table. Rows of mysql.innodb_table_stats and innodb_index_stats can be
          edited and loaded with FLUSH TABLE, and a histogram can be left stale. Ranges on an index are
          estimated by diving into it, so aim at join order or at an unindexed column.
      traps:
        - The fault must outlast the server's own maintenance.
        - ANALYZE takes a sample. Keep the table small or the skew strong, so that every server gets the same
          plan.
        - Compare EXPLAIN before and after. A wrong estimate that leaves the plan alone is no symptom.
