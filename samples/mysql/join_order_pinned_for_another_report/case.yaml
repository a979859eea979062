format: 1
engine: mysql
access: [readonly, managed]
category: query_plan
dataset: warehouse
rewrite: true
ticket: >
  An account manager's review of one customer has been very slow since Monday, even for small customers. They open
  it while the customer is on the telephone, and are running out of small talk.
fault:
  - sql: |
      CREATE OR REPLACE VIEW sales_lines AS
      SELECT o_custkey AS custkey, o_orderdate AS ordered_on, l_returnflag = 'R' AS returned,
             l_extendedprice * (1 - l_discount) AS net,
             l_shipmode AS sent_by
      FROM lineitem STRAIGHT_JOIN orders ON o_orderkey = l_orderkey
  - session: crm
    as: app
    copies: 2
    sql: SELECT c_name FROM customer WHERE c_custkey = 12
symptom: {kind: slow}
keep:
  sessions: [crm]
  checks:
    - name: logistics still has the means of transport
      sql: SELECT count(*) > 0 AND count(*) = count(sent_by) FROM sales_lines WHERE custkey = 900
      rows: [[1]]
