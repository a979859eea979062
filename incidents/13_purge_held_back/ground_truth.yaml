summary: >
  The menu editor runs with autocommit off and left a transaction open. Purge can't pass its snapshot, so every order
  cleared since is still in kitchen_queue's index, and the screens step over them all. Payroll's transaction is older,
  but keeps no snapshot.
causes:
  - code: purge_lag
    also: [idle_in_transaction, long_running_transaction, vacuum_blocked]
    objects: [kitchen_queue]
    any_of: [menu-editor]
    related: [menus, dishes, kitchen_queue_next, autocommit]
    clues:
      - {file: metrics.csv, pattern: 'history_list_length.*\n.*,\d{4}\n'}
      - {file: processlist.csv, pattern: 'menu-editor,Sleep,.*,RUNNING,'}
      - {file: tables.csv, pattern: 'kitchen_queue,.*,4800,0,4800,'}
chain: [table_bloat, index_bloat]
