summary: >
  cars was converted to utf8mb4 and jobs is still latin1, so the join converts jobs.vin for every row and can't use
  its index. The temporary tables on disk belong to a small dashboard query, and the old transaction is harmless.
causes:
  - code: collation_mismatch
    also: [implicit_type_conversion]
    objects: [jobs.vin, cars.vin]
    any_of: [jobs.vin, cars.vin]
    related: [jobs_vin, service_history]
    clues:
      - {file: explain.txt, pattern: 'hash join \(j\.vin = c\.vin\).*\n.*Table scan on j '}
      - {file: schema.txt, pattern: 'table cars .* utf8mb4_'}
      - {file: schema.txt, pattern: 'table jobs .* latin1_.*\n(?:  .*\n)*  index jobs_vin \(vin\)'}
chain: [non_sargable_predicate, bad_join_order]
