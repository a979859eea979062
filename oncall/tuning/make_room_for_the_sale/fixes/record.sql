-- Look-ups get narrow indexes, whose repeated keys are stored once. Only large orders are ever searched by their total.
CREATE INDEX CONCURRENTLY ON order_items (product_id);
CREATE INDEX CONCURRENTLY ON products (category_id, price_cents, id);
CREATE INDEX CONCURRENTLY ON seller_ledger (order_id);
CREATE INDEX CONCURRENTLY ON stock_movements (product_id);
CREATE INDEX CONCURRENTLY ON reviews (customer_id);
CREATE INDEX CONCURRENTLY ON orders (total_cents DESC, id) WHERE total_cents > 50000;

-- Each writing transaction gets a slot that no other open one has, and a summary has a row for each key and slot.
-- So writers never wait for each other, and there are only as many rows as there were writers at once.
CREATE FUNCTION free_slot() RETURNS smallint LANGUAGE plpgsql AS $$
DECLARE slot int := 0;
BEGIN
    WHILE NOT pg_try_advisory_xact_lock(7001, slot) LOOP slot := slot + 1; END LOOP;
    RETURN slot;
END $$;

-- Sellers' quarters. The rows are stored in the order in which they are read, with room for updates in place.
BEGIN;
LOCK order_items IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE seller_totals WITH (fillfactor = 75) AS
SELECT seller_id, quarter, cents, lines::int, 0::smallint AS slot FROM seller_sales ORDER BY 1, 2;
ALTER TABLE seller_totals ADD PRIMARY KEY (seller_id, quarter, slot);
CREATE FUNCTION total_items() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO seller_totals AS t VALUES (OLD.seller_id, date_trunc('quarter', OLD.added_at AT TIME ZONE 'UTC'), -OLD.quantity::bigint * OLD.unit_cents, -1, free_slot())
        ON CONFLICT (seller_id, quarter, slot) DO UPDATE SET cents = t.cents + excluded.cents, lines = t.lines - 1;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO seller_totals AS t VALUES (NEW.seller_id, date_trunc('quarter', NEW.added_at AT TIME ZONE 'UTC'), NEW.quantity::bigint * NEW.unit_cents, 1, free_slot())
        ON CONFLICT (seller_id, quarter, slot) DO UPDATE SET cents = t.cents + excluded.cents, lines = t.lines + 1;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER total_items AFTER INSERT OR UPDATE OR DELETE ON order_items FOR EACH ROW EXECUTE FUNCTION total_items();
COMMIT;
CREATE OR REPLACE VIEW seller_sales AS
SELECT seller_id, quarter, sum(lines) AS lines, sum(cents)::bigint AS cents FROM seller_totals GROUP BY 1, 2 HAVING sum(lines) > 0;

-- Days and customers share one trigger, which a payment's change of status doesn't fire.
BEGIN;
LOCK orders IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE day_totals WITH (fillfactor = 90) AS SELECT day, orders::int, cents, 0::smallint AS slot FROM daily_sales ORDER BY 1;
CREATE TABLE customer_totals WITH (fillfactor = 90) AS
SELECT customer_id, count(*)::int AS orders, sum(total_cents) AS cents, 0::smallint AS slot FROM orders GROUP BY 1 ORDER BY 1;
ALTER TABLE day_totals ADD PRIMARY KEY (day, slot);
ALTER TABLE customer_totals ADD PRIMARY KEY (customer_id, slot);
CREATE FUNCTION add_order(o orders, sign int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO day_totals AS t VALUES (o.placed_at AT TIME ZONE 'UTC', sign, sign::bigint * o.total_cents, free_slot())
    ON CONFLICT (day, slot) DO UPDATE SET orders = t.orders + sign, cents = t.cents + excluded.cents;
    INSERT INTO customer_totals AS t VALUES (o.customer_id, sign, sign::bigint * o.total_cents, free_slot())
    ON CONFLICT (customer_id, slot) DO UPDATE SET orders = t.orders + sign, cents = t.cents + excluded.cents;
END $$;
CREATE FUNCTION total_orders() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN PERFORM add_order(OLD, -1); END IF;
    IF TG_OP <> 'DELETE' THEN PERFORM add_order(NEW, 1); END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER total_orders AFTER INSERT OR UPDATE OF customer_id, total_cents, placed_at OR DELETE ON orders FOR EACH ROW EXECUTE FUNCTION total_orders();
COMMIT;
CREATE OR REPLACE VIEW daily_sales AS SELECT day, sum(orders) AS orders, sum(cents)::bigint AS cents FROM day_totals GROUP BY 1 HAVING sum(orders) > 0;
CREATE OR REPLACE VIEW customer_value AS
SELECT c.id, c.country, sum(t.orders) AS orders, sum(t.cents)::bigint AS cents FROM customers c JOIN customer_totals t ON t.customer_id = c.id GROUP BY c.id HAVING sum(t.orders) > 0;

-- Scans are counted in a summary. A maximum can't be taken back after a delete, so it comes from the end of an index.
CREATE INDEX CONCURRENTLY ON tracking_events (depot, code, seen_at);
BEGIN;
LOCK tracking_events IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE depot_totals AS SELECT depot, code, scans::int, 0::smallint AS slot FROM depot_load ORDER BY 1, 2;
ALTER TABLE depot_totals ADD PRIMARY KEY (depot, code, slot);
CREATE FUNCTION total_scans() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO depot_totals AS t VALUES (OLD.depot, OLD.code, -1, free_slot()) ON CONFLICT (depot, code, slot) DO UPDATE SET scans = t.scans - 1;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO depot_totals AS t VALUES (NEW.depot, NEW.code, 1, free_slot()) ON CONFLICT (depot, code, slot) DO UPDATE SET scans = t.scans + 1;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER total_scans AFTER INSERT OR UPDATE OF depot, code OR DELETE ON tracking_events FOR EACH ROW EXECUTE FUNCTION total_scans();
COMMIT;
CREATE OR REPLACE VIEW depot_load AS
SELECT depot, code, sum(scans) AS scans, (SELECT max(seen_at) FROM tracking_events e WHERE e.depot = t.depot AND e.code = t.code) AS latest
FROM depot_totals t GROUP BY 1, 2 HAVING sum(scans) > 0;

-- The services' routines read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;
ALTER ROLE batch SET random_page_cost = 1.1;
ALTER FUNCTION place_order SET enable_seqscan = off;
ALTER FUNCTION load_feed SET enable_seqscan = off;
