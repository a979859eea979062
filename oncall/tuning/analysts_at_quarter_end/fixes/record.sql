-- Reads of the tables themselves: partial indexes that cover them, and a plain one where equal keys pack well.
CREATE INDEX CONCURRENTLY lineitem_shipped ON lineitem (l_shipdate);
CREATE INDEX CONCURRENTLY lineitem_returned ON lineitem (l_shipdate) INCLUDE (l_shipmode, l_extendedprice) WHERE l_returnflag = 'R';
CREATE INDEX CONCURRENTLY orders_urgent ON orders (o_orderdate) INCLUDE (o_custkey) WHERE o_orderpriority = 'URGENT';
CREATE INDEX CONCURRENTLY part_brand ON part (p_brand, p_size) INCLUDE (p_partkey) WITH (fillfactor = 100);
CREATE INDEX CONCURRENTLY customer_name ON customer (lower(c_name)) WITH (fillfactor = 100);
ANALYZE customer;

-- Only the offers of the parts that are asked for are ranked.
CREATE OR REPLACE VIEW best_offers AS
SELECT p_partkey AS part, p_brand AS brand, p_size AS size, ps_suppkey AS supplier, ps_supplycost AS cost
FROM part, LATERAL (SELECT ps_suppkey, ps_supplycost FROM partsupp WHERE ps_partkey = p_partkey AND ps_availqty >= 100 ORDER BY ps_supplycost, ps_suppkey LIMIT 1) best;

-- Three summaries. No total is indexed and the pages have room, so their updates are heap-only.
CREATE TABLE shipping_totals (day date, items int, quantity bigint, slot smallint, mode varchar(10), revenue numeric) WITH (fillfactor = 90);
CREATE TABLE supplier_totals (supplier int, month date, items int, returned int, slot smallint, revenue numeric) WITH (fillfactor = 90);
CREATE TABLE market_totals (month date, nation int, items int, slot smallint, segment varchar(12), revenue numeric) WITH (fillfactor = 90);

-- A transaction writes only to the rows of the lowest slot that is free. So none waits for another, and a lone writer adds no rows.
CREATE FUNCTION own_slot() RETURNS smallint LANGUAGE plpgsql AS $$
DECLARE slot smallint := 0;
BEGIN
  WHILE NOT pg_try_advisory_xact_lock(7001, slot) LOOP slot := slot + 1; END LOOP;
  RETURN slot;
END $$;

CREATE FUNCTION add_to_market(day date, nation_key int, segment_name text, more_items bigint, more_revenue numeric) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO market_totals AS t VALUES (date_trunc('month', day::timestamp), nation_key, more_items, own_slot(), segment_name, more_revenue)
  ON CONFLICT (month, nation, segment, slot) DO UPDATE SET items = t.items + excluded.items, revenue = t.revenue + excluded.revenue;
END $$;

-- Once for a statement, and only where its net change isn't zero: a return touches one summary.
CREATE FUNCTION count_items() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  own smallint := own_slot();
  gone lineitem[];
  added lineitem[];
  signs int[];
  change record;
BEGIN
  IF TG_OP <> 'INSERT' THEN gone := ARRAY(SELECT ROW(o.*)::lineitem FROM old_rows o); END IF;
  IF TG_OP <> 'DELETE' THEN added := ARRAY(SELECT ROW(n.*)::lineitem FROM new_rows n); END IF;
  signs := array_fill(-1, ARRAY[coalesce(cardinality(gone), 0)]) || array_fill(1, ARRAY[coalesce(cardinality(added), 0)]);

  INSERT INTO shipping_totals AS t
  SELECT l_shipdate, sum(signs[ordinality]), sum(signs[ordinality] * l_quantity), own, l_shipmode, sum(signs[ordinality] * l_extendedprice * (1 - l_discount))
  FROM unnest(gone || added) WITH ORDINALITY GROUP BY l_shipdate, l_shipmode
  HAVING (sum(signs[ordinality]), sum(signs[ordinality] * l_quantity), sum(signs[ordinality] * l_extendedprice * (1 - l_discount))) <> (0, 0, 0)
  ON CONFLICT (day, mode, slot) DO UPDATE SET items = t.items + excluded.items, quantity = t.quantity + excluded.quantity, revenue = t.revenue + excluded.revenue;

  INSERT INTO supplier_totals AS t
  SELECT l_suppkey, date_trunc('month', l_shipdate::timestamp), sum(signs[ordinality]), sum(signs[ordinality] * (l_returnflag = 'R')::int), own,
         sum(signs[ordinality] * l_extendedprice * (1 - l_discount))
  FROM unnest(gone || added) WITH ORDINALITY GROUP BY 1, 2
  ON CONFLICT (supplier, month, slot) DO UPDATE SET items = t.items + excluded.items, returned = t.returned + excluded.returned, revenue = t.revenue + excluded.revenue;

  FOR change IN
    SELECT * FROM (SELECT l_orderkey, sum(signs[ordinality]) AS items, sum(signs[ordinality] * l_extendedprice * (1 - l_discount)) AS revenue
                   FROM unnest(gone || added) WITH ORDINALITY GROUP BY 1) net WHERE (items, revenue) <> (0, 0)
  LOOP
    PERFORM add_to_market(o_orderdate, c_nationkey, c_mktsegment, change.items, change.revenue)
    FROM orders JOIN customer ON c_custkey = o_custkey WHERE o_orderkey = change.l_orderkey;
  END LOOP;
  RETURN NULL;
END $$;

-- An order or a customer that moves takes its items along. The foreign keys see to it that a new or an erased one has none.
CREATE FUNCTION move_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM add_to_market(day, c_nationkey, c_mktsegment, sign * items, sign * revenue)
  FROM (VALUES (-1, OLD.o_orderdate, OLD.o_custkey), (1, NEW.o_orderdate, NEW.o_custkey)) side (sign, day, buyer) JOIN customer ON c_custkey = buyer,
       (SELECT count(*) AS items, sum(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem WHERE l_orderkey = NEW.o_orderkey) sold
  WHERE items > 0;
  RETURN NULL;
END $$;
CREATE FUNCTION move_customer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM add_to_market(o_orderdate, nation, segment, sign * count(*), sign * sum(l_extendedprice * (1 - l_discount)))
  FROM (VALUES (-1, OLD.c_nationkey, OLD.c_mktsegment), (1, NEW.c_nationkey, NEW.c_mktsegment)) side (sign, nation, segment),
       orders JOIN lineitem ON l_orderkey = o_orderkey
  WHERE o_custkey = NEW.c_custkey GROUP BY o_orderdate, nation, segment, sign;
  RETURN NULL;
END $$;

BEGIN;
LOCK orders, lineitem, customer IN SHARE ROW EXCLUSIVE MODE;
-- In the order of time, so that a report reads few pages and new sales go to the last ones.
INSERT INTO shipping_totals SELECT day, items, quantity, 0, mode, revenue FROM shipping_days ORDER BY day, mode;
INSERT INTO supplier_totals SELECT supplier, month, items, returned, 0, revenue FROM supplier_months ORDER BY month, supplier;
INSERT INTO market_totals SELECT month, nation, items, 0, segment, revenue FROM market_months ORDER BY month, nation, segment;
ALTER TABLE shipping_totals ADD PRIMARY KEY (day, mode, slot);
ALTER TABLE supplier_totals ADD PRIMARY KEY (supplier, month, slot);
ALTER TABLE market_totals ADD PRIMARY KEY (month, nation, segment, slot);
CREATE INDEX supplier_totals_month ON supplier_totals (month);
CREATE TRIGGER count_new_items AFTER INSERT ON lineitem REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION count_items();
CREATE TRIGGER count_changed_items AFTER UPDATE ON lineitem REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION count_items();
CREATE TRIGGER count_erased_items AFTER DELETE ON lineitem REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION count_items();
CREATE TRIGGER move_order AFTER UPDATE ON orders FOR EACH ROW
WHEN ((OLD.o_orderdate, OLD.o_custkey) <> (NEW.o_orderdate, NEW.o_custkey)) EXECUTE FUNCTION move_order();
CREATE TRIGGER move_customer AFTER UPDATE ON customer FOR EACH ROW
WHEN ((OLD.c_nationkey, OLD.c_mktsegment) <> (NEW.c_nationkey, NEW.c_mktsegment)) EXECUTE FUNCTION move_customer();
COMMIT;

CREATE OR REPLACE VIEW shipping_days AS
SELECT day, mode, sum(items) AS items, sum(quantity)::bigint AS quantity, sum(revenue) AS revenue FROM shipping_totals GROUP BY 1, 2 HAVING sum(items) > 0;
CREATE OR REPLACE VIEW supplier_months AS
SELECT supplier, month, sum(items) AS items, sum(returned) AS returned, sum(revenue) AS revenue FROM supplier_totals GROUP BY 1, 2 HAVING sum(items) > 0;
CREATE OR REPLACE VIEW market_months AS
SELECT month, nation, segment, sum(items) AS items, sum(revenue) AS revenue FROM market_totals GROUP BY 1, 2, 3 HAVING sum(items) > 0;
