summary: >
  The patch made gate_answer compare the bigint passes.chip_no with its numeric parameter. The column is converted for
  every row, so the primary key can't be searched.
causes:
  - code: implicit_type_conversion
    also: [non_sargable_predicate]
    objects: [gate_answer, passes.chip_no]
    any_of: [gate_answer, passes.chip_no]
    related: [passes_pkey, scanned]
