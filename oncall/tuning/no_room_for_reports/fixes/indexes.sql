-- No index on lineitem fits.
CREATE INDEX orders_status ON orders (o_orderstatus);
CREATE INDEX part_brand ON part (p_brand);
CREATE INDEX part_size ON part (p_size);
CREATE INDEX customer_name ON customer (c_name);
CREATE INDEX customer_market ON customer (c_nationkey, c_mktsegment);
