summary: >
  A foreign number plate was too long for the archive's column, so the subscription traffic_archive disabled itself. Its
  slot keeps all WAL since, which is by now the only record of some passages.
causes:
  - code: replication_stopped
    also: [abandoned_replication_slot, column_type_overflow, replication_data_conflict]
    objects: [traffic_archive]
    any_of: [passages.plate]
    related: [passages, history, pg_wal, disable_on_error, passage_feed]
chain: [log_retention]
