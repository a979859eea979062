CREATE VIEW daily_sales AS
SELECT o_orderdate AS day, l_shipmode AS mode, COUNT(*) AS items, SUM(l_extendedprice * (1 - l_discount)) AS revenue
FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY o_orderdate, l_shipmode;

CREATE VIEW part_sales AS
SELECT p_brand AS brand, p_partkey AS part, COUNT(*) AS items, SUM(l_quantity) AS quantity
FROM part JOIN lineitem ON l_partkey = p_partkey GROUP BY p_brand, p_partkey;

CREATE VIEW customer_sales AS
SELECT c_nationkey AS nation, c_mktsegment AS segment, c_custkey AS customer, COUNT(*) AS items, SUM(l_extendedprice * (1 - l_discount)) AS revenue
FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey GROUP BY c_nationkey, c_mktsegment, c_custkey;

CREATE VIEW supplier_years AS
SELECT ps_suppkey AS supplier, YEAR(l_shipdate) AS year, COUNT(*) AS items, SUM(l_returnflag = 'R') AS returned
FROM partsupp JOIN lineitem ON l_partkey = ps_partkey AND l_suppkey = ps_suppkey GROUP BY ps_suppkey, YEAR(l_shipdate);
