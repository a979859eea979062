CREATE VIEW shipping_days AS
SELECT l_shipdate AS day, l_shipmode AS mode, count(*) AS items, sum(l_quantity) AS quantity, sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM lineitem GROUP BY 1, 2;

CREATE VIEW supplier_months AS
SELECT l_suppkey AS supplier, date_trunc('month', l_shipdate::timestamp)::date AS month, count(*) AS items,
       count(*) FILTER (WHERE l_returnflag = 'R') AS returned, sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM lineitem GROUP BY 1, 2;

CREATE VIEW market_months AS
SELECT date_trunc('month', o_orderdate::timestamp)::date AS month, c_nationkey AS nation, c_mktsegment AS segment, count(*) AS items,
       sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN customer ON c_custkey = o_custkey GROUP BY 1, 2, 3;

CREATE VIEW best_offers AS
SELECT p_partkey AS part, p_brand AS brand, p_size AS size, ps_suppkey AS supplier, ps_supplycost AS cost
FROM part JOIN (SELECT *, row_number() OVER (PARTITION BY ps_partkey ORDER BY ps_supplycost, ps_suppkey) AS place FROM partsupp WHERE ps_availqty >= 100) offers
  ON ps_partkey = p_partkey AND place = 1;
