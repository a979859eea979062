summary: >
  The view dispatches now computes each line's week from its ship date, where it used to join the calendar. A filter on
  the week can't search the index on that date, so all of it is read.
causes:
  - code: non_sargable_predicate
    also: [missing_index]
    objects: [dispatches]
    any_of: [iso_week, lineitem.l_shipdate]
    related: [lineitem, lineitem_dispatch, calendar]
