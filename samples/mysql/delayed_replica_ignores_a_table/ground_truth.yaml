summary: >
  The replica applies changes a day late, by its SOURCE_DELAY. It also has a filter that ignores fares, so the rise counts
  as applied there and will never be sent again: those rows have to be copied over.
causes:
  - code: replication_lag
    objects: [SOURCE_DELAY]
    any_of: [SQL_Delay, desired_delay]
    related: [departures, replica]
  - code: replication_data_conflict
    also: [inconsistent_data, replication_stopped]
    objects: [fares]
    any_of: [replicate_ignore_table]
    related: [replicate-ignore-table]
