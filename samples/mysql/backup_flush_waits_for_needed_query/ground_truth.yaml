summary: >
  The backup's FLUSH TABLES WITH READ LOCK has taken the global read lock, and waits for the year-end query to close its
  tables. All writes queue behind it. The query uses none of the call centre's tables, so ending the backup frees them.
causes:
  - code: flush_wait
    any_of: [backup-agent, FLUSH TABLES WITH READ LOCK]
    also: [global_read_lock]
    related: [backup, actuary, workbench, claims, year_end_exposure, storm_tracks, scenarios]
chain: [long_running_transaction]
