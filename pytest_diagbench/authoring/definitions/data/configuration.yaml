format: 1
definitions:
  - name: configuration
    description: >-
      A setting has a harmful value, for the server, a database, an account or a table. The SQL and the schema
      are sound, and the work lies in finding which setting it is and at which scope it was set.
    signs:
      - duration of any statement
      - maximum statement execution time
      - read only sql transaction
      - execute statement in a read only transaction
      - packet bigger than max_allowed_packet
      - safe update mode
      - configuration limit exceeded
      - max_prepared_stmt_count
      - undefined table
    playbook:
      staging: >-
        Give the healthy values in `settings`. A closed `sql` step sets the harmful one so that it lasts,
        among a few harmless changes. The symptom is `slow` for a planner setting, and `error` for a limit or
        a mode.
      engines:
        postgres: >-
          ALTER ROLE and ALTER DATABASE outrank the server's value and reach only new connections. ALTER
          SYSTEM needs pg_reload_conf(). A function may have a SET clause of its own.
        mysql: >-
          SET PERSIST outlasts a restart and SET GLOBAL does not. Both reach only new connections where the
          variable has a session value. There are no settings for one account, but `init_connect` runs for all
          without CONNECTION_ADMIN.
      traps:
        - A plain SET in a step is gone when the step's connection closes.
        - Changing the setting at the wrong scope, or to an unbounded value, makes a good wrong fix. A kept
          check can bound it.
        - Leave durability settings at their production values, or they will be blamed.
