format: 1
definitions:
  - name: query_logic
    description: >-
      A statement, view, routine or trigger does far more work than its result needs, or is simply wrong. The
      indexes, statistics and settings are sound, and the fault is in how the SQL is written.
    signs:
      - duration of any statement
      - maximum statement execution time
      - recursive query aborted
      - subquery returns more than 1 row
      - cardinality violation
      - statement too complex
      - recursive limit exceeded for routine
    playbook:
      staging: >-
        Put the application's SQL in a view, routine or trigger in `setup.sql`, written well. Let a closed
        `sql` step replace it with a plausible release that returns the same rows at a far greater cost: a
        subquery for each row, an expression around an indexed column, a loop, a parameter of the wrong type.
        Use `{kind: slow, measure: work}`. With `rewrite: true`, a fix may be a `NAME.workload.sql`.
      engines:
        postgres: >-
          A numeric parameter compared with an integer column defeats its index, and so does a VOLATILE
          function in a filter. Buffers read inside routines and triggers count as work.
        mysql: >-
          A text column compared with a number is converted for every row. Routines in `setup.sql` need
          `DELIMITER`. A bare `count(*)` on a table with only a primary key may count as no rows read, so
          filter on a column.
      traps:
        - The same `workload.sql` runs on the healthy and the faulty server, so the costly form must arrive
          through the fault.
        - A sleep is no stand-in for slowness, and adds no work.
        - Let the release also add something that is wanted, and guard it with a kept check, so that undoing
          it all is a wrong fix.
