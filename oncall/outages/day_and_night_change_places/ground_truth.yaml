summary: A column of the staging table was dropped and added again, which moved it to the end, so the positional COPY puts each register's read into the other.
causes:
- code: broken_dependency
  objects: [switch_staging]
  any_of: [switch_staging.day_read, load_switch_reads]
  also: [mistaken_data_change, unfinished_migration, inconsistent_data, routine_logic_error, scheduled_job_misbehaves]
  related: [switch_staging.night_read, opening_reads, opening_reads.day_read, opening_reads.night_read, take_opening_reads]
