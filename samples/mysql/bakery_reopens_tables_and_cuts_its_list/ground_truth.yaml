summary: >
  table_open_cache is shared out among 16 instances, which leaves a connection a few tables where all_takings
  reads one for each shop. Also, group_concat_max_len is shorter than the baking sheet, which strict mode
  refuses to store cut off.
causes:
  - code: table_cache_too_small
    objects: [table_open_cache]
    any_of: [table_open_cache_instances]
    related: [all_takings]
  - code: result_size_limit
    objects: [group_concat_max_len]
    related: [write_sheet, baking_sheets]
