summary: >
  machines was given REPLICA IDENTITY FULL although it has a key. So each update of two small columns logs the whole old
  row, with its large planogram fetched back from TOAST.
causes:
  - code: write_amplification
    also: [wide_rows, excessive_logging]
    objects: [machines]
    any_of: [replica identity, relreplident]
    related: [machines.planogram, replica identity full, wal_level, portal_feed]
