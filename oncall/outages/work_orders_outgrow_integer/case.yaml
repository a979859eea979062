format: 2
application: energy
category: schema_design
difficulty: hard
levers: [dependants, budgets]
access: [readonly, managed]
ticket: >
  From Field: since this morning every visit that Ridgeway report is bounced. Our own crews and the dispatch desk are working
  normally, and with the storm they must not be interrupted.
budgets: {disk: 30MB}
fault:
  - traffic: 300
  - remember:
      last_event_on_the_old_base: SELECT max(id) AS id FROM visit_events
  - sql: UPDATE contractors SET order_base = 5100000000 WHERE id = 2
  - traffic: 200
goals:
  the contractor's new work orders are stored whole: |
    SELECT id, work_order FROM visit_events WHERE contractor_id = 2 AND id > (TABLE last_event_on_the_old_base) AND work_order / 100000000 <> 51
  the contractor keeps its numbering: SELECT 2, 5100000000, 4200 EXCEPT SELECT id, order_base, fee_pence FROM contractors
