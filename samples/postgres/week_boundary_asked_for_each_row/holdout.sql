SELECT o_orderpriority,
       count(*) AS placed,
       sum((SELECT sum(l_quantity) FROM lineitem WHERE l_orderkey = o_orderkey)) AS units,
       sum((SELECT sum(l_extendedprice) FROM lineitem WHERE l_orderkey = o_orderkey)) AS gross,
       sum((SELECT sum(l_extendedprice * l_discount) FROM lineitem WHERE l_orderkey = o_orderkey)) AS discounts
FROM orders
WHERE o_orderdate >= week_start(37) AND o_orderdate < week_start(38)
GROUP BY o_orderpriority
ORDER BY o_orderpriority;
