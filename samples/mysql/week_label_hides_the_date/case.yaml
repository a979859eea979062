format: 1
engine: mysql
versions: "<9"
access: [readonly, managed]
category: query_logic
dataset: warehouse
rewrite: true
ticket: >
  The weekly dispatch report has been slow since the last release. It is slow for any week, and its figures are
  right.
fault:
  - sql: |
      CREATE OR REPLACE VIEW dispatches AS
      SELECT CAST(date_format(l_shipdate, '%x%v') AS unsigned) AS iso_week, l_shipmode AS mode, l_quantity AS units,
             dayname(l_shipdate) AS weekday
      FROM lineitem
  - session: planners-board
    as: app
    copies: 2
    sql: SELECT count(*) FROM orders WHERE o_orderdate = '2024-12-30'
symptom: {kind: slow}
keep:
  sessions: [planners-board]
  checks:
    - name: the board still has its weekdays
      sql: SELECT count(DISTINCT weekday) FROM dispatches WHERE iso_week = 202310
      rows: [[7]]
