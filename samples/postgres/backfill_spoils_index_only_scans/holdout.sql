SELECT s_name,
       (SELECT count(*) FROM lineitem WHERE l_suppkey = s_suppkey) AS lines,
       (SELECT sum(l_extendedprice) FROM lineitem WHERE l_suppkey = s_suppkey) AS sold,
       (SELECT sum(l_quantity) FROM lineitem WHERE l_suppkey = s_suppkey AND l_returnflag = 'R') AS units_returned
FROM supplier
WHERE s_nationkey = 8
ORDER BY s_name;
