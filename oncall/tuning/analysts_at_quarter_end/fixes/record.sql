-- The four views read summaries, which triggers keep exact in the writer's own transaction.
-- No writer waits for another, so none can deadlock: the one that gets an advisory lock edits the summaries, and the others append to a queue.
-- The views add the queue in, and the next holder of the lock empties it. An empty queue has no pages, so it is free to read.
CREATE SCHEMA totals;

-- A change to one figure. A price of NaN could never be subtracted from a total again, so such changes stay in the queue.
CREATE TYPE totals.change AS (
  summary text,   -- 'shipping', 'market' or 'supplier'
  day date,       -- the day, or the first of the month
  id int,         -- the nation or the supplier
  label text,     -- the mode or the segment
  items bigint,
  amount bigint,  -- the quantity, or the number of returns
  revenue numeric,
  is_nan boolean
);
CREATE TABLE totals.queue OF totals.change;

-- One row holds a whole day or month, so a report reads few rows. `cells` is the text of an array: key, items, quantity and revenue, repeated.
-- Past days are read from a covering index. New days have none, so their updates are heap-only.
CREATE TABLE totals.past_days (day date NOT NULL CHECK (day < '2025-01-01'), bucket text NOT NULL, cells text NOT NULL);
CREATE TABLE totals.new_days (day date NOT NULL CHECK (day >= '2025-01-01'), bucket text NOT NULL, cells text NOT NULL) WITH (fillfactor = 70);
CREATE TABLE totals.markets (month date NOT NULL, cells text NOT NULL) WITH (toast_tuple_target = 8160);

-- Suppliers have a row for each month, indexed in the order of each report, so a LIMIT reads no more than it returns.
CREATE TABLE totals.suppliers (supplier int NOT NULL, month date NOT NULL, items int NOT NULL, returned int NOT NULL, revenue numeric NOT NULL);
-- In the open quarter a row holds 100 suppliers, so an order updates one row and no index. Other months are as exact, but dearer to write.
CREATE TABLE totals.supplier_blocks (month date NOT NULL, block int NOT NULL, figures bigint[] NOT NULL) WITH (fillfactor = 50);
-- A return would update both indexes of `suppliers`. Up to 100 wait in this one row, and then those of one supplier and month share an update.
CREATE TABLE totals.recent_returns (keys bigint[] NOT NULL) WITH (fillfactor = 70);
INSERT INTO totals.recent_returns VALUES ('{}');

-- The best offer for each part, and the queue of parts whose offer must be looked up again.
CREATE TABLE totals.offers (part int NOT NULL, size int NOT NULL, supplier int NOT NULL, brand varchar(10) NOT NULL, cost numeric(12, 2) NOT NULL);
CREATE TABLE totals.stale_offers (part int NOT NULL);

CREATE FUNCTION totals.month_of(day date) RETURNS date LANGUAGE sql IMMUTABLE RETURN date_trunc('month', day::timestamp)::date;
CREATE FUNCTION totals.in_blocks(supplier int, month date) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN supplier > 0 AND month >= DATE '2025-01-01' AND month < DATE '2025-04-01';

-- The usual modes share a row. Any other gets its own, so that no row outgrows an index entry.
CREATE FUNCTION totals.bucket_of(mode text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN mode IN ('AIR', 'RAIL', 'SHIP', 'TRUCK') THEN '' ELSE '+' || mode END;

-- The supplier is in the high 32 bits, and the month in the low ones.
CREATE FUNCTION totals.return_key(supplier int, month date) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN (supplier::bigint << 32) + CASE WHEN isfinite(month) THEN month - DATE '2000-01-01' + 2147483648 ELSE 0 END;

-- Padding keeps a long row at one length, so that it stays on its page and only the bytes that changed are logged.
CREATE FUNCTION totals.cell(key text, items bigint, quantity bigint, revenue numeric, padded boolean) RETURNS text[] LANGUAGE sql STABLE
RETURN ARRAY[key, format('%*s', 4 * padded::int, items), quantity::text, format('%*s', 13 * padded::int, revenue)];

CREATE FUNCTION totals.add_to_cell(cells text, key text, change totals.change, padded boolean) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  a text[] := cells::text[];
  i int := 1;
BEGIN
  WHILE a[i] <> key LOOP i := i + 4; END LOOP;
  IF i > cardinality(a) THEN a := a || ARRAY[key, '0', '0', '0']; END IF;
  a[i : i + 3] := totals.cell(key, a[i + 1]::bigint + change.items, a[i + 2]::bigint + change.amount, a[i + 3]::numeric + change.revenue, padded);
  RETURN a::text;
END $$;

-- A supplier has two figures: items + returns * 2^32, and the revenue in ten-thousandths. A block is then small enough to stay uncompressed.
CREATE FUNCTION totals.add_to_block(figures bigint[], changes totals.change[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  change totals.change;
  i int;
BEGIN
  figures := coalesce(figures, array_fill(0::bigint, ARRAY[200]));
  FOREACH change IN ARRAY changes LOOP
    i := (change.id - 1) % 100 * 2 + 1;
    figures[i] := figures[i] + change.items + (change.amount << 32);
    figures[i + 1] := figures[i + 1] + (change.revenue * 10000)::bigint;
  END LOOP;
  RETURN figures;
END $$;

-- At a stricter isolation level an edit could fail to serialize, so those writers always queue.
CREATE FUNCTION totals.may_edit(lock_number int) RETURNS boolean LANGUAGE sql
RETURN CASE WHEN current_setting('transaction_isolation') = 'read committed' THEN pg_try_advisory_xact_lock(7001, lock_number) ELSE false END;

CREATE FUNCTION totals.add_to_suppliers(changes totals.change[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  c totals.change := changes[1];
  waiting bigint[];
  net record;
  emptied boolean;
BEGIN
  IF cardinality(changes) = 1 AND (c.items, c.amount, c.revenue) = (0, 1, 0) AND isfinite(c.day) THEN
    UPDATE totals.recent_returns SET keys = keys || totals.return_key(c.id, c.day) WHERE cardinality(keys) < 100;
    IF FOUND THEN RETURN; END IF;
  END IF;
  SELECT keys INTO waiting FROM totals.recent_returns;
  IF cardinality(waiting) > 0 THEN UPDATE totals.recent_returns SET keys = '{}'; END IF;
  FOR net IN
    SELECT id, day, sum(items) AS items, sum(amount) AS returned, sum(revenue) AS revenue
    FROM (SELECT id, day, items, amount, revenue FROM unnest(changes)
          UNION ALL SELECT (key >> 32)::int, DATE '2000-01-01' + ((key & 4294967295) - 2147483648)::int, 0, 1, 0 FROM unnest(waiting) key) every_change
    GROUP BY 1, 2 HAVING (sum(items), sum(amount), sum(revenue)) <> (0, 0, 0)
  LOOP
    UPDATE totals.suppliers SET items = items + net.items, returned = returned + net.returned, revenue = revenue + net.revenue
    WHERE supplier = net.id AND month = net.day RETURNING (items, returned, revenue) = (0, 0, 0) INTO emptied;
    IF NOT FOUND THEN
      INSERT INTO totals.suppliers VALUES (net.id, net.day, net.items, net.returned, round(net.revenue, 4));
    ELSIF emptied THEN
      DELETE FROM totals.suppliers WHERE supplier = net.id AND month = net.day;
    END IF;
  END LOOP;
END $$;

-- Generic plans save the buffers that planning reads. The summaries are so small that the planner would scan them, though an index is cheaper.
CREATE FUNCTION totals.apply(changes totals.change[]) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  c totals.change;
  batch record;
  for_blocks totals.change[];
  for_rows totals.change[];
BEGIN
  IF NOT totals.may_edit(1) THEN
    INSERT INTO totals.queue SELECT * FROM unnest(changes);
    RETURN;
  END IF;
  IF EXISTS (SELECT FROM unnest(changes) WHERE is_nan) THEN INSERT INTO totals.queue SELECT * FROM unnest(changes) WHERE is_nan; END IF;
  IF EXISTS (SELECT FROM totals.queue WHERE NOT is_nan) THEN
    WITH taken AS (DELETE FROM totals.queue WHERE NOT is_nan RETURNING *) SELECT changes || array_agg(ROW(taken.*)::totals.change) INTO changes FROM taken;
  END IF;

  FOR c IN
    SELECT summary, day, id, label, sum(items), sum(amount), sum(revenue), false FROM unnest(changes) WHERE NOT is_nan
    GROUP BY 1, 2, 3, 4 HAVING (sum(items), sum(amount), sum(revenue)) <> (0, 0, 0)
  LOOP
    IF c.summary = 'shipping' AND c.day >= '2025-01-01' THEN
      UPDATE totals.new_days SET cells = totals.add_to_cell(cells, c.label, c, false) WHERE day = c.day AND bucket = totals.bucket_of(c.label);
      IF NOT FOUND THEN INSERT INTO totals.new_days VALUES (c.day, totals.bucket_of(c.label), totals.add_to_cell('{}', c.label, c, false)); END IF;
    ELSIF c.summary = 'shipping' THEN
      UPDATE totals.past_days SET cells = totals.add_to_cell(cells, c.label, c, false) WHERE day = c.day AND bucket = totals.bucket_of(c.label);
      IF NOT FOUND THEN INSERT INTO totals.past_days VALUES (c.day, totals.bucket_of(c.label), totals.add_to_cell('{}', c.label, c, false)); END IF;
    ELSIF c.summary = 'market' THEN
      UPDATE totals.markets SET cells = totals.add_to_cell(cells, c.id || ':' || c.label, c, true) WHERE month = c.day;
      IF NOT FOUND THEN INSERT INTO totals.markets VALUES (c.day, totals.add_to_cell('{}', c.id || ':' || c.label, c, true)); END IF;
    ELSIF totals.in_blocks(c.id, c.day) THEN
      for_blocks := for_blocks || c;
    ELSE
      for_rows := for_rows || c;
    END IF;
  END LOOP;

  FOR batch IN SELECT day, (id - 1) / 100 AS block, array_agg(one) AS changes FROM unnest(for_blocks) one GROUP BY 1, 2 LOOP
    UPDATE totals.supplier_blocks SET figures = totals.add_to_block(figures, batch.changes) WHERE month = batch.day AND block = batch.block;
    IF NOT FOUND THEN INSERT INTO totals.supplier_blocks VALUES (batch.day, batch.block, totals.add_to_block(NULL, batch.changes)); END IF;
  END LOOP;
  IF for_rows IS NOT NULL THEN PERFORM totals.add_to_suppliers(for_rows); END IF;
END $$;

-- Once for a statement, and only its net change: a return touches one summary, and looks up no order. OFFSET 0 keeps each join a lookup by key.
CREATE FUNCTION totals.count_items() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  gone public.lineitem[];
  added public.lineitem[];
  changes totals.change[];
BEGIN
  IF TG_OP <> 'INSERT' THEN gone := ARRAY(SELECT ROW(o.*)::public.lineitem FROM old_rows o); END IF;
  IF TG_OP <> 'DELETE' THEN added := ARRAY(SELECT ROW(n.*)::public.lineitem FROM new_rows n); END IF;
  WITH item AS (
    SELECT l_orderkey, l_suppkey, l_shipdate, l_shipmode, sign AS items, sign * l_quantity AS quantity, sign * (l_returnflag = 'R')::int AS returned,
           sign * coalesce(nullif(l_extendedprice * (1 - l_discount), 'NaN'), 0) AS revenue, l_extendedprice * (1 - l_discount) = 'NaN' AS is_nan
    FROM (SELECT -1 AS sign, * FROM unnest(gone) UNION ALL SELECT 1, * FROM unnest(added)) both_sides
  ), net (summary, day, id, label, items, amount, revenue, is_nan) AS (
    SELECT 'shipping', l_shipdate, 0, l_shipmode, sum(items), sum(quantity), sum(revenue), is_nan FROM item GROUP BY 2, 4, 8
    UNION ALL
    SELECT 'supplier', totals.month_of(l_shipdate), l_suppkey, '', sum(items), sum(returned), sum(revenue), is_nan FROM item GROUP BY 2, 3, 8
    UNION ALL
    SELECT 'market', totals.month_of(o_orderdate), c_nationkey, c_mktsegment, items, 0, revenue, is_nan
    FROM (SELECT l_orderkey, is_nan, sum(items) AS items, sum(revenue) AS revenue FROM item GROUP BY 1, 2 HAVING (sum(items), sum(revenue)) <> (0, 0)) sold,
         LATERAL (SELECT o_orderdate, o_custkey FROM public.orders WHERE o_orderkey = l_orderkey OFFSET 0) o,
         LATERAL (SELECT c_nationkey, c_mktsegment FROM public.customer WHERE c_custkey = o_custkey OFFSET 0) c
  )
  SELECT array_agg(ROW(net.*)::totals.change) INTO changes FROM net WHERE (items, amount, revenue) <> (0, 0, 0);
  IF changes IS NOT NULL THEN PERFORM totals.apply(changes); END IF;
  RETURN NULL;
END $$;

-- An order or a customer that moves takes its items along. The foreign keys see to it that a new or an erased one has none.
CREATE FUNCTION totals.items_of(order_key int, day date, nation int, segment text, sign int) RETURNS SETOF totals.change LANGUAGE sql STABLE AS $$
  SELECT 'market', totals.month_of(day), nation, segment, sign * count(*), 0::bigint, sign * coalesce(sum(nullif(revenue, 'NaN')), 0), revenue = 'NaN'
  FROM (SELECT l_extendedprice * (1 - l_discount) AS revenue FROM public.lineitem WHERE l_orderkey = order_key) item GROUP BY 8
$$;
CREATE FUNCTION totals.move_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM totals.apply(array_agg(change))
  FROM (SELECT -1 AS sign, OLD.* UNION ALL SELECT 1, NEW.*) side JOIN public.customer ON c_custkey = o_custkey,
       totals.items_of(o_orderkey, o_orderdate, c_nationkey, c_mktsegment, sign) change;
  RETURN NULL;
END $$;
CREATE FUNCTION totals.move_customer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM totals.apply(array_agg(change))
  FROM (SELECT -1 AS sign, OLD.* UNION ALL SELECT 1, NEW.*) side JOIN public.orders ON o_custkey = c_custkey,
       totals.items_of(o_orderkey, o_orderdate, c_nationkey, c_mktsegment, sign) change;
  RETURN NULL;
END $$;

CREATE FUNCTION totals.offer_for(part_key int) RETURNS SETOF totals.offers LANGUAGE sql STABLE AS $$
  SELECT p_partkey, p_size, ps_suppkey, p_brand, ps_supplycost FROM public.part JOIN public.partsupp ON ps_partkey = p_partkey
  WHERE p_partkey = part_key AND ps_availqty >= 100 ORDER BY ps_supplycost, ps_suppkey LIMIT 1
$$;
CREATE FUNCTION totals.refresh_offers(parts int[]) RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  part_key int;
  best totals.offers;
  stored totals.offers;
BEGIN
  IF NOT totals.may_edit(2) THEN
    INSERT INTO totals.stale_offers SELECT DISTINCT unnest(parts);
    RETURN;
  END IF;
  WITH taken AS (DELETE FROM totals.stale_offers RETURNING part) SELECT parts || array_agg(part) INTO parts FROM taken;
  FOR part_key IN SELECT DISTINCT unnest(parts) LOOP
    SELECT * INTO best FROM totals.offer_for(part_key);
    SELECT * INTO stored FROM totals.offers WHERE part = part_key;
    CONTINUE WHEN best IS NOT DISTINCT FROM stored;
    DELETE FROM totals.offers WHERE part = part_key;
    IF best.part IS NOT NULL THEN INSERT INTO totals.offers SELECT best.*; END IF;
  END LOOP;
END $$;
CREATE FUNCTION totals.change_offer() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'part' THEN
    PERFORM totals.refresh_offers(ARRAY[OLD.p_partkey, NEW.p_partkey]);
  ELSE
    PERFORM totals.refresh_offers(array_remove(ARRAY[OLD.ps_partkey, NEW.ps_partkey], NULL));
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION totals.forget() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'lineitem' THEN
    TRUNCATE totals.queue, totals.past_days, totals.new_days, totals.markets, totals.suppliers, totals.supplier_blocks;
    UPDATE totals.recent_returns SET keys = '{}';
  ELSE
    TRUNCATE totals.offers, totals.stale_offers;
  END IF;
  RETURN NULL;
END $$;

-- What the views can't read from an index. As functions these keep their plans, so a report doesn't pay to plan them.
CREATE FUNCTION totals.queued_offers() RETURNS SETOF totals.offers LANGUAGE plpgsql STABLE COST 1 ROWS 1 AS $$
DECLARE part_key int;
BEGIN
  FOR part_key IN SELECT DISTINCT part FROM totals.stale_offers LOOP RETURN QUERY SELECT * FROM totals.offer_for(part_key); END LOOP;
END $$;
CREATE FUNCTION totals.open_suppliers() RETURNS SETOF totals.suppliers LANGUAGE plpgsql STABLE COST 1 ROWS 1 SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT id, day, sum(items)::int, sum(amount)::int, CASE WHEN sum(items) FILTER (WHERE is_nan) > 0 THEN 'NaN' ELSE round(sum(revenue), 4) END
  FROM (SELECT id, day, items, amount, revenue, is_nan FROM totals.queue WHERE summary = 'supplier'
        UNION ALL
        SELECT block * 100 + i, month, figures[2 * i - 1] & 4294967295, figures[2 * i - 1] >> 32, figures[2 * i] * 0.0001, false
        FROM totals.supplier_blocks, LATERAL (SELECT generate_series(1, 100) AS i WHERE block IS NOT NULL OFFSET 0) place
        UNION ALL
        SELECT id, day, items, returned, revenue, false
        FROM (SELECT DISTINCT id, day FROM totals.queue WHERE summary = 'supplier') queued,
             LATERAL (SELECT * FROM totals.suppliers WHERE supplier = id AND month = day OFFSET 0) stored) figure
  GROUP BY 1, 2 HAVING sum(items) > 0;
END $$;

-- The summaries are filled without blocking anyone: while this connection holds both locks, every writer queues its changes.
SELECT pg_advisory_lock(7001, 1), pg_advisory_lock(7001, 2);
CREATE TRIGGER count_new_items AFTER INSERT ON lineitem REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION totals.count_items();
CREATE TRIGGER count_changed_items AFTER UPDATE ON lineitem REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION totals.count_items();
CREATE TRIGGER count_erased_items AFTER DELETE ON lineitem REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION totals.count_items();
CREATE TRIGGER forget_items AFTER TRUNCATE ON lineitem EXECUTE FUNCTION totals.forget();
CREATE TRIGGER move_order AFTER UPDATE ON orders FOR EACH ROW
WHEN ((OLD.o_orderkey, OLD.o_orderdate, OLD.o_custkey) <> (NEW.o_orderkey, NEW.o_orderdate, NEW.o_custkey)) EXECUTE FUNCTION totals.move_order();
CREATE TRIGGER move_customer AFTER UPDATE ON customer FOR EACH ROW
WHEN ((OLD.c_custkey, OLD.c_nationkey, OLD.c_mktsegment) <> (NEW.c_custkey, NEW.c_nationkey, NEW.c_mktsegment)) EXECUTE FUNCTION totals.move_customer();
-- A stock count matters only if it crosses 100, which few do.
CREATE TRIGGER change_offer AFTER UPDATE ON partsupp FOR EACH ROW
WHEN ((OLD.ps_partkey, OLD.ps_suppkey, OLD.ps_supplycost, OLD.ps_availqty >= 100) <> (NEW.ps_partkey, NEW.ps_suppkey, NEW.ps_supplycost, NEW.ps_availqty >= 100))
EXECUTE FUNCTION totals.change_offer();
CREATE TRIGGER add_or_erase_offer AFTER INSERT OR DELETE ON partsupp FOR EACH ROW EXECUTE FUNCTION totals.change_offer();
CREATE TRIGGER forget_offers AFTER TRUNCATE ON partsupp EXECUTE FUNCTION totals.forget();
CREATE TRIGGER change_part AFTER UPDATE ON part FOR EACH ROW
WHEN ((OLD.p_partkey, OLD.p_brand, OLD.p_size) <> (NEW.p_partkey, NEW.p_brand, NEW.p_size)) EXECUTE FUNCTION totals.change_offer();

-- One snapshot: the changes that it sees in the queue are already in its sums.
BEGIN ISOLATION LEVEL REPEATABLE READ;
DELETE FROM totals.queue;
WITH days AS (
  SELECT day, totals.bucket_of(mode), array_agg(field ORDER BY mode, place)::text
  FROM shipping_days, unnest(totals.cell(mode, items, quantity, revenue, false)) WITH ORDINALITY cell (field, place) GROUP BY 1, 2
), past AS (INSERT INTO totals.past_days SELECT * FROM days WHERE day < '2025-01-01' ORDER BY day)
INSERT INTO totals.new_days SELECT * FROM days WHERE day >= '2025-01-01' ORDER BY day;

-- Every month has a cell for each market, so its row doesn't grow. Only the months that still sell get room on their pages.
CREATE TEMPORARY TABLE months ON COMMIT DROP AS
WITH sold AS (TABLE market_months)
SELECT month, array_agg(field ORDER BY nation, segment, place)::text AS cells
FROM (SELECT DISTINCT month FROM sold) months CROSS JOIN (SELECT DISTINCT c_nationkey AS nation, c_mktsegment AS segment FROM customer) markets
     LEFT JOIN sold USING (month, nation, segment),
     unnest(totals.cell(nation || ':' || segment, coalesce(items, 0), 0, coalesce(revenue, 0.0000), true)) WITH ORDINALITY cell (field, place)
GROUP BY 1;
INSERT INTO totals.markets SELECT * FROM months WHERE month < '2024-12-01' ORDER BY month;
ALTER TABLE totals.markets SET (fillfactor = 40);
INSERT INTO totals.markets SELECT * FROM months WHERE month >= '2024-12-01' ORDER BY month;

WITH sold AS (TABLE supplier_months),
     closed AS (INSERT INTO totals.suppliers SELECT * FROM sold WHERE NOT totals.in_blocks(supplier, month) ORDER BY month, supplier)
INSERT INTO totals.supplier_blocks
SELECT month, (supplier - 1) / 100, totals.add_to_block(NULL, array_agg(ROW('supplier', month, supplier, '', items, returned, revenue, false)::totals.change))
FROM sold WHERE totals.in_blocks(supplier, month) GROUP BY 1, 2;

INSERT INTO totals.offers SELECT part, size, supplier, brand, cost FROM best_offers ORDER BY brand, size;
COMMIT;

CREATE UNIQUE INDEX past_days_day ON totals.past_days (day, bucket) INCLUDE (cells) WITH (fillfactor = 100);
CREATE UNIQUE INDEX new_days_day ON totals.new_days (day, bucket);
CREATE UNIQUE INDEX markets_month ON totals.markets (month);
CREATE UNIQUE INDEX suppliers_trend ON totals.suppliers (supplier, month DESC) INCLUDE (items, returned, revenue) WITH (fillfactor = 100);
CREATE INDEX suppliers_top ON totals.suppliers (month, revenue DESC, supplier) WITH (fillfactor = 100);
CREATE UNIQUE INDEX offers_part ON totals.offers (part) WITH (fillfactor = 98);
CREATE INDEX offers_brand ON totals.offers (brand, size) INCLUDE (part, supplier, cost) WITH (fillfactor = 98);
SELECT totals.apply('{}'), totals.refresh_offers('{}');
SELECT pg_advisory_unlock_all();

CREATE OR REPLACE VIEW shipping_days AS
SELECT day, label::varchar(10) AS mode, sum(items)::bigint AS items, sum(amount)::bigint AS quantity,
       CASE WHEN sum(items) FILTER (WHERE is_nan) > 0 THEN 'NaN' ELSE round(sum(revenue), 4) END AS revenue
FROM (SELECT day, a[i] AS label, a[i + 1]::bigint AS items, a[i + 2]::bigint AS amount, a[i + 3]::numeric AS revenue, false AS is_nan
      FROM (SELECT day, cells FROM totals.past_days UNION ALL SELECT day, cells FROM totals.new_days) days,
           LATERAL (SELECT cells::text[] AS a OFFSET 0) parsed, unnest(ARRAY(SELECT generate_series(1, cardinality(a), 4))) i
      UNION ALL SELECT day, label, items, amount, revenue, is_nan FROM totals.queue WHERE summary = 'shipping') figure
GROUP BY 1, 2 HAVING sum(items) > 0;

CREATE OR REPLACE VIEW market_months AS
SELECT month, nation, label::varchar(12) AS segment, sum(items)::bigint AS items,
       CASE WHEN sum(items) FILTER (WHERE is_nan) > 0 THEN 'NaN' ELSE round(sum(revenue), 4) END AS revenue
FROM (SELECT month, split_part(a[i], ':', 1)::int AS nation, substr(a[i], strpos(a[i], ':') + 1) AS label, a[i + 1]::bigint AS items,
             a[i + 3]::numeric AS revenue, false AS is_nan
      FROM totals.markets, LATERAL (SELECT cells::text[] AS a OFFSET 0) parsed, generate_series(1, cardinality(a), 4) i
      UNION ALL SELECT day, id, label, items, revenue, is_nan FROM totals.queue WHERE summary = 'market') figure
GROUP BY 1, 2, 3 HAVING sum(items) > 0;

-- No GROUP BY here, so a report's ORDER BY and LIMIT reach the indexes.
CREATE OR REPLACE VIEW supplier_months AS
SELECT supplier, month, items::bigint AS items,
       returned::bigint + cardinality(array_positions((SELECT keys FROM totals.recent_returns LIMIT 1), totals.return_key(supplier, month))) AS returned, revenue
FROM (SELECT *, false AS is_open FROM totals.suppliers UNION ALL SELECT *, true FROM totals.open_suppliers()) figure
WHERE is_open OR (supplier, month) NOT IN (SELECT id, day FROM totals.queue WHERE summary = 'supplier');

CREATE OR REPLACE VIEW best_offers AS
SELECT part, brand, size, supplier, cost FROM totals.offers WHERE part NOT IN (SELECT part FROM totals.stale_offers)
UNION ALL SELECT part, brand, size, supplier, cost FROM totals.queued_offers();

-- A covering index of all items wouldn't fit. In the order of shipping, a day's items share two or three pages, and new ones keep that order.
-- CLUSTER blocks the table, so it runs when the long reports are gone and before there is one more index to rebuild.
CREATE INDEX CONCURRENTLY lineitem_shipped ON lineitem (l_shipdate) WITH (fillfactor = 98);
ALTER INDEX lineitem_pkey SET (fillfactor = 98);
CLUSTER lineitem USING lineitem_shipped;
ALTER TABLE lineitem SET WITHOUT CLUSTER;

-- Partial indexes cover the other reads of the tables. A hash index finds a name with a page less than a B-tree.
CREATE INDEX CONCURRENTLY lineitem_returned ON lineitem (l_shipdate) INCLUDE (l_shipmode, l_extendedprice) WITH (fillfactor = 95) WHERE l_returnflag = 'R';
CREATE INDEX CONCURRENTLY orders_urgent ON orders (o_orderdate) INCLUDE (o_custkey) WITH (fillfactor = 100) WHERE o_orderpriority = 'URGENT';
CREATE INDEX CONCURRENTLY customer_name ON customer USING hash (lower(c_name));

-- Room on the page makes a stock count heap-only, and the closing of an order too. The update changes no value: it moves the open orders to such pages.
ALTER TABLE partsupp SET (fillfactor = 96);
CLUSTER partsupp USING partsupp_pkey;
ALTER TABLE partsupp SET WITHOUT CLUSTER;
ALTER TABLE orders SET (fillfactor = 45);
UPDATE orders SET o_orderstatus = o_orderstatus WHERE o_orderstatus = 'O';

-- Order keys only grow, so their index needs little room. That saves space for the summaries.
ALTER INDEX orders_pkey SET (fillfactor = 98);
REINDEX INDEX CONCURRENTLY orders_pkey;

VACUUM ANALYZE lineitem, orders, partsupp, customer, totals.queue, totals.past_days, totals.new_days, totals.markets, totals.suppliers, totals.supplier_blocks,
               totals.recent_returns, totals.offers, totals.stale_offers;
