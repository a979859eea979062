summary: >
  The disk snapshot's script took the server-wide read lock and hung without releasing it, so every write waits.
  The accountants' transaction is older, but blocks nobody.
causes:
  - code: global_read_lock
    objects: [volume-snapshot]
    any_of: [FLUSH TABLES WITH READ LOCK]
    also: [lock_contention]
    related: [admin]
    clues:
      - {file: processlist.csv, pattern: Waiting for global read lock}
      - {file: metadata_locks.csv, pattern: 'admin,GLOBAL,.*,SHARED,EXPLICIT,GRANTED'}
chain: [scheduled_job_misbehaves]
