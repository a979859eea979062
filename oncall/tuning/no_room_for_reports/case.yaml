format: 2
application: warehouse_mysql
task: tune
ticket: >
  From Platform: the buyers' reports have doubled the load on the warehouse, and its disk is all but full. Make the whole of the traffic as
  cheap as you can in the little space that is left. Every figure must stay exact at all times. Mind the back office: its tools insert, update
  and delete many rows at a time in orders and lineitem, from several connections at READ COMMITTED, with several statements to a transaction.
  They enter orders, change their dates and customers, amend their items and erase them. Each transaction touches only its own orders and their
  items, and each statement one table, so none of them fails or deadlocks today, and none may afterwards.
objective: {growth: 1.4MB, ageing: 1500}
services:
  reports:
    sales_of_a_fortnight:
      per_second: 6
      params: {day: [0, 1080]}
      sql: |
        SELECT mode, SUM(items), SUM(revenue) FROM daily_sales
        WHERE day BETWEEN DATE '2022-01-01' + INTERVAL :day DAY AND DATE '2022-01-14' + INTERVAL :day DAY GROUP BY mode ORDER BY mode
    best_sellers:
      per_second: 3
      params: {brand: [11, 35]}
      sql: SELECT part, items, quantity FROM part_sales WHERE brand = CONCAT('Brand#', :brand) ORDER BY quantity DESC, part LIMIT 10
    best_customers:
      per_second: 4
      params: {nation: [0, 9], segment: [1, 5]}
      sql: |
        SELECT customer, items, revenue FROM customer_sales
        WHERE nation = :nation AND segment = ELT(:segment, 'MACHINERY', 'BUILDING', 'AUTOMOBILE', 'HOUSEHOLD', 'FURNITURE') ORDER BY revenue DESC, customer LIMIT 10
    supplier_record:
      per_second: 8
      params: {supplier: [1, 200]}
      sql: SELECT year, items, returned FROM supplier_years WHERE supplier = :supplier ORDER BY year
  buyers:
    open_orders:
      per_second: 0.2
      sql: SELECT o_orderkey, o_custkey FROM orders WHERE o_orderstatus = 'O' AND o_orderpriority = 'URGENT' ORDER BY o_orderkey LIMIT 10
    low_stock:
      per_second: 3
      params: {supplier: [1, 200]}
      sql: SELECT ps_partkey, ps_availqty FROM partsupp WHERE ps_suppkey = :supplier ORDER BY ps_availqty, ps_partkey LIMIT 5
    parts_of_a_size:
      per_second: 2
      params: {size: [1, 50], kind: [1, 6]}
      sql: |
        SELECT p_partkey, p_retailprice FROM part
        WHERE p_size = :size AND p_name LIKE CONCAT('% ', ELT(:kind, 'valve', 'flange', 'bearing', 'gasket', 'bracket', 'coupling')) ORDER BY p_partkey
    find_customer:
      per_second: 2
      params: {customer: [1, 3000]}
      sql: SELECT c_custkey, c_mktsegment FROM customer WHERE c_name = CONCAT('Customer#', 10000 + :customer)
fault:
  - traffic: 100
operations:
  enter_order: |
    INSERT INTO orders VALUES (1000000 + CRC32(:token) % 100000000, 1 + :n, 'F', DATE '2022-01-01' + INTERVAL :m DAY, 'URGENT');
    INSERT INTO lineitem SELECT 1000000 + CRC32(:token) % 100000000, p_partkey, p_partkey, 1 + p_partkey, :m, 90 + :n, 0.05, 'N', '2022-01-12', 'AIR', :token
    FROM part WHERE p_partkey <= 1 + :m ORDER BY SHA2(CONCAT(:token, p_partkey), 256)
  move_orders: |
    UPDATE orders SET o_orderdate = DATE '2022-01-01' + INTERVAL :m DAY, o_custkey = :m WHERE o_orderkey IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    UPDATE orders SET o_custkey = 10 - :m WHERE o_orderkey IN (404 + 4 * :n + :lane, 604 + 4 * :n + :lane)
  amend_items: |
    UPDATE lineitem SET l_partkey = :m, l_suppkey = 1 + :m, l_discount = 0.01 * :m, l_shipdate = '2023-01-05' WHERE l_orderkey = 4 + 4 * :n + :lane;
    UPDATE lineitem SET l_partkey = 10 - :m, l_suppkey = 11 - :m, l_quantity = l_quantity + 1, l_returnflag = 'R', l_shipmode = 'RAIL' WHERE l_orderkey = 204 + 4 * :n + :lane
  erase_orders: |
    DELETE FROM lineitem WHERE l_orderkey = 800 + 4 * :n + :lane;
    DELETE FROM orders WHERE o_orderkey = 800 + 4 * :n + :lane
exact:
  daily_sales:
    - SELECT day, mode, items, revenue FROM daily_sales
    - SELECT o_orderdate, l_shipmode, COUNT(*), SUM(l_extendedprice * (1 - l_discount)) FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY 1, 2
  part_sales:
    - SELECT brand, part, items, quantity FROM part_sales
    - SELECT p_brand, p_partkey, COUNT(*), SUM(l_quantity) FROM lineitem STRAIGHT_JOIN part ON l_partkey = p_partkey GROUP BY 1, 2
  customer_sales:
    - SELECT nation, segment, customer, items, revenue FROM customer_sales
    - |
      SELECT c_nationkey, c_mktsegment, c_custkey, COUNT(*), SUM(l_extendedprice * (1 - l_discount))
      FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey GROUP BY 1, 2, 3
  supplier_years:
    - SELECT supplier, year, items, returned FROM supplier_years
    - SELECT l_suppkey, YEAR(l_shipdate), COUNT(*), SUM(l_returnflag = 'R') FROM lineitem GROUP BY 1, 2
