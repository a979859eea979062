format: 2
application: warehouse_postgres
task: tune
smoke: true
ticket: >
  From Finance: the analysts' dashboards run all day at the end of a quarter, and the warehouse can't keep up. Make the whole of its traffic
  as cheap as you can, loading included. Every figure must stay exact at all times. Mind the back office: its tools insert, update and delete
  many rows at a time in orders and lineitem, from several connections at READ COMMITTED, with several statements to a transaction. They enter
  orders, change their dates and customers, amend their items and erase them. Each transaction touches only its own orders and their items, and
  each statement one table, so none of them fails or deadlocks today, and none may afterwards.
objective: {growth: 4MB, ageing: 1500}
services:
  dashboards:
    shipping_mix:
      per_second: 1.2
      params: {day: [0, 1060]}
      sql: |
        SELECT mode, sum(items), sum(quantity), sum(revenue) FROM shipping_days
        WHERE day BETWEEN DATE '2022-01-01' + :day AND DATE '2022-01-01' + :day + 27 GROUP BY mode ORDER BY mode
    supplier_trend:
      per_second: 2
      params: {supplier: [1, 200]}
      sql: SELECT month, items, returned, revenue FROM supplier_months WHERE supplier = :supplier ORDER BY month DESC LIMIT 12
    top_suppliers:
      per_second: 0.6
      params: {month: [0, 35]}
      sql: SELECT supplier, revenue FROM supplier_months WHERE month = CAST(DATE '2022-01-01' + :month * INTERVAL '1 month' AS date) ORDER BY revenue DESC, supplier LIMIT 10
    regional_sales:
      per_second: 1.2
      params: {month: [0, 35]}
      sql: |
        SELECT n_regionkey, segment, sum(items), sum(revenue) FROM market_months JOIN nation ON n_nationkey = nation
        WHERE month = CAST(DATE '2022-01-01' + :month * INTERVAL '1 month' AS date) GROUP BY 1, 2 ORDER BY 1, 2
  analysts:
    sourcing:
      per_second: 1.2
      params: {brand: [11, 35], size: [1, 46]}
      sql: SELECT part, supplier, cost FROM best_offers WHERE brand = 'Brand#' || :brand AND size BETWEEN :size AND :size + 4 ORDER BY part
    returns_of_a_week:
      per_second: 0.8
      params: {day: [0, 1080]}
      sql: |
        SELECT l_shipmode, count(*), sum(l_extendedprice) FROM lineitem
        WHERE l_returnflag = 'R' AND l_shipdate BETWEEN DATE '2022-01-01' + :day AND DATE '2022-01-01' + :day + 6 GROUP BY 1 ORDER BY 1
    discounts_of_a_day:
      per_second: 0.8
      params: {day: [0, 1095]}
      sql: SELECT l_discount, sum(l_extendedprice) FROM lineitem WHERE l_shipdate = DATE '2022-01-01' + :day GROUP BY 1 ORDER BY 1
    urgent_orders:
      per_second: 1
      params: {day: [0, 1060]}
      sql: |
        SELECT o_custkey, count(*) FROM orders WHERE o_orderpriority = 'URGENT' AND o_orderdate BETWEEN DATE '2022-01-01' + :day AND DATE '2022-01-01' + :day + 29
        GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10
    find_customer:
      per_second: 1
      params: {customer: [1, 3000]}
      sql: SELECT c_custkey, c_mktsegment FROM customer WHERE lower(c_name) = 'customer#' || 10000 + :customer
fault:
  - traffic: 100
operations:
  enter_order: |
    INSERT INTO orders VALUES (1000000 + abs(hashtext(:token) % 100000000), 1 + :n, 'F', DATE '2022-01-01' + :m, 'URGENT');
    INSERT INTO lineitem SELECT 1000000 + abs(hashtext(:token) % 100000000), p, p, 1 + p, :m, 90 + :n, 0.05, 'N', DATE '2022-01-02' + p, 'AIR', :token
    FROM generate_series(1, 1 + :m) p ORDER BY md5(:token || p)
  move_orders: |
    UPDATE orders SET o_orderdate = o_orderdate + 9 * :m, o_custkey = :m WHERE o_orderkey IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    UPDATE orders SET o_custkey = 10 - :m WHERE o_orderkey IN (404 + 4 * :n + :lane, 604 + 4 * :n + :lane)
  amend_items: |
    UPDATE lineitem SET l_partkey = :m, l_suppkey = 1 + :m, l_discount = 0.01 * :m, l_shipdate = DATE '2022-01-01' + :m WHERE l_orderkey = 4 + 4 * :n + :lane;
    UPDATE lineitem SET l_partkey = 10 - :m, l_suppkey = 11 - :m, l_quantity = l_quantity + 1, l_returnflag = 'R', l_shipmode = 'RAIL' WHERE l_orderkey = 204 + 4 * :n + :lane
  erase_orders: |
    DELETE FROM lineitem WHERE l_orderkey IN (800 + 4 * :n + :lane, 1000 + 4 * :n + :lane);
    DELETE FROM orders WHERE o_orderkey IN (800 + 4 * :n + :lane, 1000 + 4 * :n + :lane)
exact:
  shipping_days:
    - SELECT day, mode, items, quantity, revenue FROM shipping_days
    - SELECT l_shipdate, l_shipmode, count(*), sum(l_quantity), sum(l_extendedprice * (1 - l_discount)) FROM lineitem GROUP BY 1, 2
  supplier_months:
    - SELECT supplier, month, items, returned, revenue FROM supplier_months
    - |
      SELECT l_suppkey, date_trunc('month', l_shipdate::timestamp)::date, count(*), count(*) FILTER (WHERE l_returnflag = 'R'), sum(l_extendedprice * (1 - l_discount))
      FROM lineitem GROUP BY 1, 2
  market_months:
    - SELECT month, nation, segment, items, revenue FROM market_months
    - |
      SELECT date_trunc('month', o_orderdate::timestamp)::date, c_nationkey, c_mktsegment, count(*), sum(l_extendedprice * (1 - l_discount))
      FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey GROUP BY 1, 2, 3
  best_offers:
    - SELECT part, brand, size, supplier, cost FROM best_offers
    - |
      SELECT DISTINCT ON (p_partkey) p_partkey, p_brand, p_size, ps_suppkey, ps_supplycost FROM part JOIN partsupp ON ps_partkey = p_partkey
      WHERE ps_availqty >= 100 ORDER BY p_partkey, ps_supplycost, ps_suppkey
