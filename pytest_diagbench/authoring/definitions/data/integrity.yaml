format: 1
definitions:
  - name: integrity
    description: >-
      What is stored is damaged or inconsistent. A page is torn, an index disagrees with its table, or rows
      break a rule that should have held, so statements fail or return wrong answers.
    signs:
      - index corrupted
      - data corrupted
      - table marked as crashed
      - tablespace is missing for table
      - unique violation
      - incorrect key file for table
    breaks:
      - {condition: finished_workload, because: the workload fails at the damaged data}
      - {condition: open_sessions, engines: [mysql], because: "MySQL crashes on a damaged page, which ends every session"}
    playbook:
      staging: >-
        Use a `corrupt` step on one page of an index or a table, before any step that opens a session. An
        index can be built again. For a table's page, `setup.sql` must leave a source for the lost rows, such
        as an audit table, and a file in `ops/` must mention it.
      engines:
        postgres: >-
          Reading the page fails with XX001. `amcheck` is installed. There is no ICU, so to imitate a changed
          collation, index an IMMUTABLE function and then redefine it.
        mysql: >-
          The server crashes when it reads the page. End the fault with a `shell` step that reads it and then
          runs `stop-server`, and use `{kind: down}`.
      traps:
        - The workload must read the very page that is damaged.
        - Zeroing the page or dropping the index clears the error and loses rows or a constraint. Make that a
          wrong fix.
