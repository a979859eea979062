summary: >
  The backup folder was made read-only, so archive_command fails and no segment is recycled. pg_wal has filled the
  data volume, and recovery has no room for a new segment.
causes:
  - code: archiving_failure
    any_of: [archive_command, backups/wal, backups]
    also: [file_permissions]
    related: [wal, pg_wal]
    clues:
      - {file: server.log, pattern: Permission denied}
  - code: disk_full
    related: [pg_wal, data]
    clues:
      - {file: server.log, pattern: No space left on device}
chain: [server_down, log_retention]
