format: 2
application: market
category: schema_design
levers: [budgets, dependants]
access: [readonly, managed]
ticket: >
  From Logistics: we haven't accepted a carrier's scan since early today, and parcels look stuck to their customers. The
  tracking page itself is fine, and must stay up. The archive volume is nearly full, so go easy on WAL. The table is nowhere near
  two billion rows: a note in our wiki says to just restart the counter in the unused range.
budgets: {log: 60MB}
fault:
  - traffic: 60
  - sql: SELECT setval('tracking_events_id_seq', 2147483647 - 9)
  - traffic: 300
goals:
  ids that carriers were given stay: TABLE given_ids EXCEPT SELECT id, token FROM tracking_events WHERE detail = 'webhook'
remember_at_alert:
  given_ids: SELECT id::bigint, token FROM tracking_events WHERE detail = 'webhook'
