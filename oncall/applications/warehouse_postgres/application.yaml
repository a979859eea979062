format: 1
engine: postgres
dataset: warehouse
accounts: [batch]
stall_limit: 5
services:
  loading:
    take_order:
      per_second: 1
      params: {customer: [1, 3000], part: [1, 3990], items: [1, 6], quantity: [1, 50], day: [0, 6]}
      sql: |
        WITH o AS (INSERT INTO orders SELECT max(o_orderkey) + 1, :customer, 'O', DATE '2024-12-31' + :day, 'ROUTINE' FROM orders RETURNING *)
        INSERT INTO lineitem
        SELECT o_orderkey, p_partkey - :part + 1, p_partkey, 1 + p_partkey % 200, :quantity, :quantity * p_retailprice, 0.02, 'N', o_orderdate + 3, 'TRUCK', :token
        FROM o, part WHERE p_partkey BETWEEN :part AND :part + :items - 1
    book_return:
      per_second: 0.2
      params: {order: [27001, 30000], item: [1, 4]}
      sql: UPDATE lineitem SET l_returnflag = 'R' WHERE l_orderkey = :order AND l_linenumber = :item
  stockroom:
    count_stock:
      per_second: 0.8
      params: {part: [1, 4000], quantity: [0, 9000]}
      sql: UPDATE partsupp SET ps_availqty = :quantity WHERE ps_partkey = :part AND ps_suppkey = 1 + :part % 200
  sales-desk:
    order_items:
      per_second: 1
      params: {order: [1, 30000]}
      sql: SELECT l_linenumber, l_partkey, l_quantity, l_extendedprice, l_shipdate FROM lineitem WHERE l_orderkey = :order ORDER BY l_linenumber
    part_stock:
      per_second: 0.5
      params: {part: [1, 4000]}
      sql: SELECT ps_suppkey, ps_availqty FROM partsupp WHERE ps_partkey = :part ORDER BY ps_suppkey
jobs:
  close_orders:
    as: batch
    sql: UPDATE orders SET o_orderstatus = 'F' WHERE o_orderstatus = 'O' AND o_orderkey <= (SELECT max(o_orderkey) - 500 FROM orders)
remember_healthy:
  first_sales: SELECT count(*) AS items, sum(l_quantity) AS quantity, sum(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem WHERE l_orderkey <= 30000
invariants:
  every order is stored with its items: |
    SELECT token, CAST(params->>'items' AS bigint) FROM acknowledged WHERE endpoint = 'take_order'
    EXCEPT SELECT l_comment, count(*) FROM lineitem WHERE l_orderkey > 30000 GROUP BY l_comment
  every return is booked: |
    SELECT CAST(params->>'order' AS int), CAST(params->>'item' AS int) FROM acknowledged WHERE endpoint = 'book_return'
    EXCEPT SELECT l_orderkey, l_linenumber FROM lineitem WHERE l_returnflag = 'R'
  stock is the last count: |
    (SELECT DISTINCT ON (1) CAST(params->>'part' AS int), CAST(params->>'quantity' AS int) FROM acknowledged WHERE endpoint = 'count_stock' ORDER BY 1, number DESC)
    EXCEPT SELECT ps_partkey, ps_availqty FROM partsupp WHERE ps_suppkey = 1 + ps_partkey % 200
  past sales are kept: |
    TABLE first_sales EXCEPT SELECT count(*), sum(l_quantity), sum(l_extendedprice * (1 - l_discount)) FROM lineitem WHERE l_orderkey <= 30000
  only the newest orders stay open overnight: |
    SELECT o_orderkey FROM orders WHERE o_orderstatus = 'O' AND o_orderkey <= (SELECT max(o_orderkey) - 500 FROM orders)
