format: 1
definitions:
  - name: query_plan
    description: >-
      The optimizer has sound statistics and the right indexes, and still runs a costly plan, because of a
      hint, a cached generic plan, a LIMIT that misleads it, or a construct that it can't see through.
    signs:
      - duration of any statement
      - maximum statement execution time
      - query canceled
      - range optimization not done
      - memory capacity exceeded
    needs: [sound_statistics]
    playbook:
      staging: >-
        Put the query in a view or routine, on skewed data with fresh statistics. The fault changes its form
        and not its result: it adds a hint, an optimization fence, or an ORDER BY with a LIMIT whose matches
        lie at the far end of the key. Use `{kind: slow, measure: work}`.
      engines:
        postgres: >-
          A MATERIALIZED common table expression or a window function keeps a filter from being pushed down. A
          prepared statement may turn generic only after five runs on one connection; `init.sql` can do those.
        mysql: >-
          FORCE INDEX and STRAIGHT_JOIN pin a plan. With a small LIMIT the optimizer may walk the primary key
          to avoid a sort. A long IN list falls back to a scan at `range_optimizer_max_mem_size`, and says so
          only in a warning.
      traps:
        - If ANALYZE cures it, it is a fault of statistics. Make that a wrong fix.
        - A plan near its tipping point differs between servers. Leave a wide margin.
        - An ORDER BY with ties lets two plans return different rows.
