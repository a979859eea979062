format: 1
engine: postgres
access: [readonly, managed]
category: query_plan
dataset: shop
expect: no_change
ticket: >
  Our new monitoring service has paged us twice tonight: "critical, nearly all reads of shipping_zones are
  sequential scans". Its advice is to add an index or to make the planner use one. No customer has complained so
  far, but this is our biggest week of the year.
traffic:
  - name: checkout
    copies: 2
    sql: SELECT z.days FROM customers c JOIN shipping_zones z USING (country) WHERE c.id = 4211
