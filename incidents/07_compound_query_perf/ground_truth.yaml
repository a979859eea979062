summary: >
  Three faults meet in one plan. manifest_lines.sailing_id has no index, so the table is scanned whole for each ship.
  The statistics of sailings know of no berthed ship, so the planner expects one where there are forty, and looks up
  tariff codes line by line. A work_mem of 64 kB sends the sorts to disk.
causes:
  - code: missing_index
    also: [unindexed_foreign_key]
    objects: [manifest_lines.sailing_id]
    any_of: [manifest_lines_sailing_id_idx]
    related: [clearance_list]
    clues:
      - {file: explain.txt, pattern: 'Seq Scan on manifest_lines .*rows=120 loops=40\)\n.*\n.*Rows Removed by Filter: 119880'}
  - code: stale_statistics
    also: [missing_statistics, insufficient_statistics]
    objects: [sailings]
    clues:
      - {file: explain.txt, pattern: 'on sailings .* rows=1 width.* rows=40 loops=1'}
  - code: work_mem_spill
    objects: [work_mem]
    related: [appdb]
    clues:
      - {file: explain.txt, pattern: 'Sort Method: external merge +Disk'}
      - {file: settings.csv, pattern: 'database appdb,work_mem,64kB'}
chain: [bad_join_order]
