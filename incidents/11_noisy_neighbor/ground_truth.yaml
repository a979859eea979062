summary: >
  Processes outside the server take nearly all of its CPU. Plans, buffers, locks and statistics are normal, and
  the same work just takes far longer.
causes:
  - code: external_cpu_pressure
    objects: [ocr-worker]
    any_of: [scans]
    clues:
      # The other processes use several times the CPU that the server gets.
      - {file: metrics.csv, pattern: '^[^,]*,(\d|1\d),([3-9]\d|\d\d\d),'}
      - {file: server.log, pattern: 'duration: \d{3,}\.\d+ ms'}
