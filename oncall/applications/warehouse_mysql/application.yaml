format: 1
engine: mysql
dataset: warehouse
accounts: [batch]
settings: {transaction_isolation: READ-COMMITTED}
stall_limit: 8
services:
  loading:
    take_order:
      per_second: 1
      params: {customer: [1, 3000], part: [1, 3990], items: [1, 6], quantity: [1, 50], day: [0, 6]}
      sql: |
        SELECT MAX(o_orderkey) + 1 INTO @new_order FROM orders;
        INSERT INTO orders VALUES (@new_order, :customer, 'O', DATE '2024-12-31' + INTERVAL :day DAY, 'ROUTINE');
        INSERT INTO lineitem
        SELECT @new_order, p_partkey - :part + 1, p_partkey, 1 + p_partkey % 200, :quantity, :quantity * p_retailprice, 0.02, 'N', DATE '2025-01-03' + INTERVAL :day DAY, 'TRUCK', :token
        FROM part WHERE p_partkey BETWEEN :part AND :part + :items - 1
    book_return:
      per_second: 0.2
      params: {order: [27001, 30000], item: [1, 4]}
      sql: UPDATE lineitem SET l_returnflag = 'R' WHERE l_orderkey = :order AND l_linenumber = :item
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
    sql: |
      SELECT MAX(o_orderkey) - 500 INTO @last_closed FROM orders;
      UPDATE orders SET o_orderstatus = 'F' WHERE o_orderstatus = 'O' AND o_orderkey <= @last_closed
remember_healthy:
  first_sales: SELECT COUNT(*) AS items, SUM(l_quantity) AS quantity, SUM(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem WHERE l_orderkey <= 30000
invariants:
  every order is stored with its items: |
    SELECT a.token FROM acknowledged a LEFT JOIN (SELECT l_comment, COUNT(*) AS items FROM lineitem WHERE l_orderkey > 30000 GROUP BY l_comment) l ON l.l_comment = a.token
    WHERE a.endpoint = 'take_order' AND NOT l.items <=> CAST(a.params->>'$.items' AS SIGNED)
  every return is booked: |
    SELECT a.number FROM acknowledged a
    LEFT JOIN lineitem ON l_orderkey = CAST(a.params->>'$.order' AS SIGNED) AND l_linenumber = CAST(a.params->>'$.item' AS SIGNED)
    WHERE a.endpoint = 'book_return' AND NOT l_returnflag <=> 'R'
  stock is the last count: |
    WITH counts AS (
      SELECT CAST(params->>'$.part' AS SIGNED) AS part, CAST(params->>'$.quantity' AS SIGNED) AS quantity,
             ROW_NUMBER() OVER (PARTITION BY CAST(params->>'$.part' AS SIGNED) ORDER BY number DESC) AS age
      FROM acknowledged WHERE endpoint = 'count_stock')
    SELECT c.part FROM counts c LEFT JOIN partsupp ON ps_partkey = c.part AND ps_suppkey = 1 + c.part % 200 WHERE c.age = 1 AND NOT ps_availqty <=> c.quantity
  past sales are kept: |
    SELECT items, quantity, revenue FROM first_sales
    EXCEPT SELECT COUNT(*), SUM(l_quantity), SUM(l_extendedprice * (1 - l_discount)) FROM lineitem WHERE l_orderkey <= 30000
  only the newest orders stay open overnight: |
    SELECT o_orderkey FROM orders WHERE o_orderstatus = 'O' AND o_orderkey <= (SELECT MAX(o_orderkey) - 500 FROM orders)
