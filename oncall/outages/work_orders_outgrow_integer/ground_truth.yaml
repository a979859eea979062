summary: The contractor's work orders now have ten digits, which fit neither the integer column of the busy events table nor that of the accruals.
causes:
- code: column_type_overflow
  objects: [visit_events.work_order]
  related: [contractor_accruals, contractor_accruals.work_order, contractors, contractors.order_base, contractor_timeline, visit_events_by_order, visit_events_work_order_check, accrue_visit_fees]
chain: [stale_prepared_statement]
