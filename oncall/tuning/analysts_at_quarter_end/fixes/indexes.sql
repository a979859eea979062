CREATE INDEX CONCURRENTLY lineitem_shipped ON lineitem (l_shipdate);
CREATE INDEX CONCURRENTLY lineitem_supplier ON lineitem (l_suppkey);
CREATE INDEX CONCURRENTLY lineitem_month ON lineitem ((date_trunc('month', l_shipdate::timestamp)::date));
CREATE INDEX CONCURRENTLY lineitem_returned ON lineitem (l_shipdate) WHERE l_returnflag = 'R';
CREATE INDEX CONCURRENTLY orders_month ON orders ((date_trunc('month', o_orderdate::timestamp)::date));
CREATE INDEX CONCURRENTLY orders_urgent ON orders (o_orderdate) INCLUDE (o_custkey) WHERE o_orderpriority = 'URGENT';
CREATE INDEX CONCURRENTLY part_brand ON part (p_brand, p_size);
CREATE INDEX CONCURRENTLY customer_name ON customer (lower(c_name));
