summary: >
  The backup's FLUSH TABLES WITH READ LOCK waits for an abandoned query that has claims and policies open. Every new
  statement on those tables waits until that query closes them, and goes on waiting if the backup is ended.
causes:
  - code: flush_wait
    also: [long_running_transaction, runaway_query]
    objects: [claims, policies]
    any_of: [workbench]
    related: [actuary, backup, backup-agent, storm_tracks, scenarios]
chain: [global_read_lock]
