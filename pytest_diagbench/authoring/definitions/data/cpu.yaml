format: 1
definitions:
  - name: cpu
    description: >-
      The server is short of processor time, because of runaway statements inside it or another process beside
      it. Statements do the same work as ever, and take much longer.
    signs:
      - duration of any statement
      - maximum statement execution time
      - query canceled
    needs: [finished_workload]
    playbook:
      staging: >-
        In a `shell` step, pin the server to one core with `taskset`, and start many busy processes on that
        core with `setsid` and their output redirected. Or use `session` steps with `copies` and `then: run`
        on a statement that never ends. Use `{kind: slow, measure: time}`, or a `check` that counts the
        runaway statements.
      engines:
        postgres: >-
          Pin the postmaster, whose id is the first line of `$PGDATA/postmaster.pid`. New connections inherit
          its core. This build has no JIT.
        mysql: >-
          The server is one process with many threads, so pin it with `taskset -a`. Its id is in
          `$DB_ROOT/run/mysqld.pid`.
      traps:
        - Three busy processes slow a server about four times, and the symptom needs eight. Use dozens.
        - A case that is measured in time has the host to itself, needs two cores and allows no rewrite.
        - Wait in the step until the load has really begun, and give it no end.
