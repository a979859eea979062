fault:
  - limits: {file_size: 3MiB}
