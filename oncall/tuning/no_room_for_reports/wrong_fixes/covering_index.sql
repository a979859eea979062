-- It is more than twice the space that is left.
CREATE INDEX lineitem_part_sales ON lineitem (l_partkey, l_suppkey, l_quantity, l_shipdate, l_returnflag);
