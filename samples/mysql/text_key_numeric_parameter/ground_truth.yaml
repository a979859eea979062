summary: >
  The release made the parameter of meter_summary a bigint. The text column meters.serial_no is now
  compared as a number, row by row, and its unique index can't be searched.
causes:
  - code: implicit_type_conversion
    also: [non_sargable_predicate]
    objects: [meter_summary, meters.serial_no]
    any_of: [meter_summary, meters.serial_no, p_serial]
    related: [meters_serial]
chain: [routine_logic_error]
