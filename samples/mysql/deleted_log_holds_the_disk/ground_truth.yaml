summary: >
  The general query log was left on, in a file on the data volume. The file was deleted, but the server still has it
  open, so its space is not free and no tablespace can grow.
causes:
  - code: log_files_fill_disk
    also: [disk_full, excessive_logging]
    objects: [general_log]
    any_of: [general_log_file, trace.log]
    related: [readings]
    clues:
      - {file: settings.csv, pattern: 'general_log,ON'}
      - {file: metrics.csv, pattern: ',192,0,'}
