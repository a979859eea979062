summary: >
  Three pooled connections of the wall charts each keep yesterday's snapshot, so purge can't remove the rows since deleted
  from pickups. The import is older and larger but keeps no snapshot, and the extract's is too recent to matter.
causes:
  - code: purge_lag
    also: [idle_in_transaction, long_running_transaction, vacuum_blocked]
    objects: [pickups]
    any_of: [wall-charts]
    related: [reports, drivers, pickups_called, autocommit]
chain: [table_bloat, index_bloat]
