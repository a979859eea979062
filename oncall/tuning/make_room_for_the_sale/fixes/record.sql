-- Small, busy tables are rewritten with free space, so that an update stays on its page and leaves the indexes alone.
-- The fill factor is then reset: while it is low, a page is pruned, and that is logged, after nearly every update.
ALTER TABLE products SET (fillfactor = 80);
VACUUM FULL products;
ALTER TABLE products RESET (fillfactor);
ALTER TABLE customers SET (fillfactor = 88);
VACUUM FULL customers;
ALTER TABLE customers RESET (fillfactor);
ALTER TABLE stock SET (fillfactor = 75);
CLUSTER stock USING stock_pkey;
ALTER TABLE stock RESET (fillfactor), SET WITHOUT CLUSTER;

-- The planner reads a table of three pages whole, and uses the index once it has more. A full index of 400 sellers is one page.
ALTER INDEX sellers_pkey SET (fillfactor = 100);
ALTER TABLE sellers SET (fillfactor = 40);
VACUUM FULL sellers;
ALTER TABLE sellers RESET (fillfactor);
ALTER INDEX seller_balances_pkey SET (fillfactor = 100);
ALTER TABLE seller_balances SET (fillfactor = 35);
VACUUM FULL seller_balances;
ALTER TABLE seller_balances RESET (fillfactor);
ALTER TABLE vat_registrations SET (fillfactor = 15);
VACUUM FULL vat_registrations;
ALTER TABLE vat_registrations RESET (fillfactor);

-- These indexes are over a third empty, and rebuilding them pays for part of the new ones.
REINDEX INDEX CONCURRENTLY orders_token_key;
REINDEX INDEX CONCURRENTLY tracking_events_token;

-- Look-ups get narrow indexes, whose repeated keys are stored once.
CREATE INDEX CONCURRENTLY ON order_items (product_id);
CREATE INDEX CONCURRENTLY ON seller_ledger (order_id);
CREATE INDEX CONCURRENTLY ON stock_movements (product_id);
CREATE INDEX CONCURRENTLY ON reviews (customer_id);

-- Lists get covering indexes, which save a page of the table for each row. Only large orders are searched by total, so the others need no entry.
CREATE INDEX CONCURRENTLY orders_largest ON orders (total_cents DESC, id) INCLUDE (customer_id) WHERE total_cents > 50000;
CREATE INDEX CONCURRENTLY products_cheapest ON products (category_id, price_cents, id) INCLUDE (title);
CREATE INDEX CONCURRENTLY seller_ledger_statement ON seller_ledger (seller_id, id) INCLUDE (kind, amount_cents);
DROP INDEX CONCURRENTLY seller_ledger_seller_id_id_idx;
CREATE INDEX CONCURRENTLY product_ranks_category_page ON product_ranks (category_id, score DESC, product_id) INCLUDE (title);
DROP INDEX CONCURRENTLY product_ranks_category_id_score_product_id_idx;
-- VACUUM skips the indexes when few rows are dead, and the pages of those rows then can't be marked all-visible.
ALTER TABLE product_ranks SET (vacuum_index_cleanup = on);

-- OFFSET 0 keeps stock a look-up by key. The planner then has no merge join to cost, for which it would read the ends of both indexes.
CREATE OR REPLACE VIEW product_cards AS
SELECT p.id, p.seller_id, p.category_id, p.title, p.price_cents, s.on_hand, (SELECT avg(stars) FROM reviews r WHERE r.product_id = p.id) AS stars,
       (SELECT count(*) FROM order_items i WHERE i.product_id = p.id) AS sold
FROM products p CROSS JOIN LATERAL (SELECT on_hand FROM stock WHERE product_id = p.id OFFSET 0) s;

-- These routines touch a few rows by key. A plain index scan also marks dead entries, so that the next one skips them.
-- A disabled scan inflates a plan's estimate, which would start the JIT compiler.
ALTER FUNCTION load_feed SET enable_seqscan = off SET jit = off;
ALTER FUNCTION place_order SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
-- Planning "id > seen" for each call reads the end of the index.
ALTER FUNCTION send_notifications SET plan_cache_mode = force_generic_plan;

-- The buyer comes from the UPDATE, which saves reading the order again.
CREATE OR REPLACE FUNCTION record_payment(paid bigint, reference text, cents integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE buyer integer;
BEGIN
    INSERT INTO payments (order_id, provider_ref, amount_cents) VALUES (paid, reference, cents) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN RETURN; END IF;
    IF reference <> (SELECT (array_agg(provider_ref ORDER BY id))[1] FROM payments WHERE order_id = paid) THEN
        INSERT INTO refunds (order_id, provider_ref, amount_cents) VALUES (paid, reference, cents);
        RETURN;
    END IF;
    UPDATE orders SET status = 'paid' WHERE id = paid RETURNING customer_id INTO buyer;
    INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents)
    SELECT seller_id, paid, 'sale', sum(quantity * unit_cents) FROM order_items WHERE order_id = paid GROUP BY 1 ORDER BY 1;
    UPDATE customers SET points = points + cents / 100 WHERE id = buyer;
END $$;

-- The reports read summaries. A row is a bucket of cells {key, count, amount}, so a report reads a few rows in place of hundreds.
-- A bucket stays under 2 kB and isn't compressed, so an update within the page logs only the bytes that change.
--
--   summary   bucket      key        count        amount
--   seller    seller      quarter    lines        cents
--   day       key / 64    day        orders       cents
--   buyer     key / 64    customer   orders       cents
--   country   key / 64    customer   1            the country's two characters
CREATE TABLE totals (summary text NOT NULL, bucket int NOT NULL, cells bigint[] NOT NULL) PARTITION BY LIST (summary);
CREATE TABLE seller_totals PARTITION OF totals FOR VALUES IN ('seller') WITH (fillfactor = 60);
CREATE TABLE day_totals PARTITION OF totals FOR VALUES IN ('day') WITH (fillfactor = 80);
CREATE TABLE buyer_totals PARTITION OF totals FOR VALUES IN ('buyer') WITH (fillfactor = 80);
CREATE TABLE buyer_countries PARTITION OF totals FOR VALUES IN ('country');
-- A hash index finds a seller in one page, where a B-tree would take two.
CREATE INDEX ON seller_totals USING hash (bucket);
CREATE INDEX ON day_totals (bucket);
CREATE INDEX ON buyer_totals (bucket);
CREATE INDEX ON buyer_countries (bucket);

-- Writers never wait for each other, so they can't deadlock. The one that gets a summary's lock edits it. The others leave their changes
-- pending, where readers add them in and the next holder of the lock collects them. An empty table has no pages, and is free to read.
CREATE TYPE total_change AS (bucket int, key bigint, n bigint, amount bigint);
CREATE TABLE pending_totals (summary text, bucket int, key bigint, n bigint, amount bigint);

-- An older snapshot might miss the last holder's work, so only READ COMMITTED may edit.
CREATE FUNCTION may_edit(summary text) RETURNS boolean LANGUAGE sql
RETURN current_setting('transaction_isolation') = 'read committed' AND pg_try_advisory_xact_lock(7001, hashtext(summary));

CREATE FUNCTION merge_cells(cells bigint[], changes total_change[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT ARRAY[key, sum(n), sum(amount)]::bigint[]
        FROM (SELECT key, n, amount FROM unnest(changes) UNION ALL SELECT cells[i][1], cells[i][2], cells[i][3] FROM generate_subscripts(cells, 1) i) parts
        GROUP BY key HAVING sum(n) <> 0 OR sum(amount) <> 0 ORDER BY key);
END $$;

CREATE FUNCTION add_totals(target text, changes total_change[]) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE batch record;
BEGIN
    -- Changes that cancel out, as when an order is paid, write nothing.
    changes := ARRAY(SELECT (bucket, key, sum(n), sum(amount))::total_change FROM unnest(changes) GROUP BY bucket, key HAVING sum(n) <> 0 OR sum(amount) <> 0);
    IF NOT may_edit(target) THEN
        INSERT INTO pending_totals SELECT target, * FROM unnest(changes);
        RETURN;
    END IF;
    WITH taken AS (DELETE FROM pending_totals WHERE summary = target RETURNING *)
    SELECT changes || array_agg((bucket, key, n, amount)::total_change) INTO changes FROM taken;
    FOR batch IN SELECT bucket, array_agg(c) AS list FROM unnest(changes) c GROUP BY bucket ORDER BY bucket LOOP
        UPDATE totals SET cells = merge_cells(cells, batch.list) WHERE summary = target AND bucket = batch.bucket;
        IF NOT FOUND THEN INSERT INTO totals VALUES (target, batch.bucket, merge_cells('{}', batch.list)); END IF;
    END LOOP;
END $$;

CREATE FUNCTION clear_totals(target text) RETURNS void LANGUAGE sql AS $$
    DELETE FROM totals WHERE summary = target;
    DELETE FROM pending_totals WHERE summary = target;
$$;

CREATE VIEW current_totals AS
SELECT summary, bucket, key, sum(n)::bigint AS n, sum(amount)::bigint AS amount
FROM (SELECT summary, bucket, cells[i][1] AS key, cells[i][2] AS n, cells[i][3] AS amount FROM totals, generate_subscripts(cells, 1) i
      UNION ALL TABLE pending_totals) parts
GROUP BY summary, bucket, key HAVING sum(n) > 0;

-- Dates and countries as numbers, and back.
CREATE FUNCTION day_number(day date) RETURNS int LANGUAGE sql IMMUTABLE
RETURN CASE day WHEN 'infinity' THEN 2147483647 WHEN '-infinity' THEN -2147483647 ELSE day - date '2000-01-01' END;
CREATE FUNCTION day_of(number bigint) RETURNS date LANGUAGE sql IMMUTABLE
RETURN CASE number WHEN 2147483647 THEN date 'infinity' WHEN -2147483647 THEN date '-infinity' ELSE date '2000-01-01' + number::int END;
CREATE FUNCTION country_number(country text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN ascii(rpad(country, 2))::bigint * 2097152 + ascii(substr(rpad(country, 2), 2));
CREATE FUNCTION country_of(number bigint) RETURNS text LANGUAGE sql IMMUTABLE
RETURN chr(nullif(number / 2097152, 0)::int) || chr(nullif(number % 2097152, 0)::int);

-- The triggers run once for a statement, and write each bucket once. Transition tables also save fetching each new row again.
CREATE FUNCTION total_items() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
DECLARE added order_items[]; removed order_items[];
BEGIN
    IF TG_OP = 'TRUNCATE' THEN PERFORM clear_totals('seller'); END IF;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN added := ARRAY(SELECT r::order_items FROM new_rows r); END IF;
    IF TG_OP IN ('DELETE', 'UPDATE') THEN removed := ARRAY(SELECT r::order_items FROM old_rows r); END IF;
    PERFORM add_totals('seller', array_agg(
        (seller_id, day_number(date_trunc('quarter', added_at AT TIME ZONE 'UTC')::date), sign, sign::bigint * quantity * unit_cents)::total_change))
    FROM (SELECT 1 AS sign, * FROM unnest(added) UNION ALL SELECT -1, * FROM unnest(removed)) changed;
    RETURN NULL;
END $$;

CREATE FUNCTION total_orders() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
DECLARE added orders[]; removed orders[];
BEGIN
    IF TG_OP = 'TRUNCATE' THEN PERFORM clear_totals('day'), clear_totals('buyer'); END IF;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN added := ARRAY(SELECT r::orders FROM new_rows r); END IF;
    IF TG_OP IN ('DELETE', 'UPDATE') THEN removed := ARRAY(SELECT r::orders FROM old_rows r); END IF;
    PERFORM add_totals('day', array_agg((day >> 6, day, sign, sign::bigint * total_cents)::total_change)),
            add_totals('buyer', array_agg((customer_id >> 6, customer_id, sign, sign::bigint * total_cents)::total_change))
    FROM (SELECT 1 AS sign, * FROM unnest(added) UNION ALL SELECT -1, * FROM unnest(removed)) changed, day_number((placed_at AT TIME ZONE 'UTC')::date) AS day;
    RETURN NULL;
END $$;

-- Countries are a summary of their own, so that the best customers are found without reading customers, and an order needn't lock its customer.
CREATE FUNCTION total_customers() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, public, pg_temp AS $$
DECLARE changes total_change[];
BEGIN
    IF TG_OP = 'TRUNCATE' THEN PERFORM clear_totals('country'); END IF;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN changes := ARRAY(SELECT (id >> 6, id, 1, country_number(country))::total_change FROM new_rows); END IF;
    IF TG_OP IN ('DELETE', 'UPDATE') THEN changes := changes || ARRAY(SELECT (id >> 6, id, -1, -country_number(country))::total_change FROM old_rows); END IF;
    PERFORM add_totals('country', changes);
    RETURN NULL;
END $$;

-- Scans work the same way, with a row for each depot, all on one page. The latest time is stored too, which saves an index on every scan.
-- A maximum can't be taken back, so a change notes the latest time that it removed. Only if that was the maximum is the table read.
CREATE TYPE scan_cell AS (code text, scans bigint, latest timestamptz);
CREATE TABLE depot_totals (depot text NOT NULL, cells scan_cell[] NOT NULL);
CREATE TYPE scan_change AS (depot text, code text, scans bigint, latest timestamptz, removed timestamptz);
CREATE TABLE pending_scans OF scan_change;

CREATE FUNCTION merge_scans(place text, cells scan_cell[], changes scan_change[]) RETURNS scan_cell[] LANGUAGE plpgsql AS $$
BEGIN
    RETURN ARRAY(
        SELECT (code, sum(scans), CASE WHEN max(removed) IS NULL OR max(removed) < max(latest) THEN max(latest)
                                       ELSE (SELECT max(seen_at) FROM tracking_events e WHERE e.depot = place AND e.code = parts.code) END)::scan_cell
        FROM (SELECT code, scans, latest, removed FROM unnest(changes) UNION ALL SELECT *, NULL FROM unnest(cells)) parts
        GROUP BY code HAVING sum(scans) <> 0 ORDER BY code);
END $$;

CREATE FUNCTION total_scans() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, public, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE changes scan_change[]; batch record;
BEGIN
    IF TG_OP = 'TRUNCATE' THEN DELETE FROM depot_totals; DELETE FROM pending_scans; END IF;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN changes := ARRAY(SELECT (depot, code, 1, seen_at, NULL)::scan_change FROM new_rows); END IF;
    IF TG_OP IN ('DELETE', 'UPDATE') THEN changes := changes || ARRAY(SELECT (depot, code, -1, NULL, seen_at)::scan_change FROM old_rows); END IF;
    -- Marking a scan as notified cancels out here.
    changes := ARRAY(
        SELECT (depot, code, sum(n), max(seen_at) FILTER (WHERE n > 0), max(seen_at) FILTER (WHERE n < 0))::scan_change
        FROM (SELECT depot, code, coalesce(latest, removed) AS seen_at, sum(scans) AS n FROM unnest(changes) GROUP BY 1, 2, 3) net WHERE n <> 0 GROUP BY depot, code);
    IF NOT may_edit('depot') THEN
        INSERT INTO pending_scans SELECT * FROM unnest(changes);
        RETURN NULL;
    END IF;
    WITH taken AS (DELETE FROM pending_scans RETURNING *)
    SELECT changes || array_agg((depot, code, scans, latest, removed)::scan_change) INTO changes FROM taken;
    FOR batch IN SELECT depot, array_agg(c) AS list FROM unnest(changes) c GROUP BY depot LOOP
        UPDATE depot_totals SET cells = merge_scans(depot, cells, batch.list) WHERE depot = batch.depot;
        IF NOT FOUND THEN INSERT INTO depot_totals VALUES (batch.depot, merge_scans(batch.depot, '{}', batch.list)); END IF;
    END LOOP;
    RETURN NULL;
END $$;

-- Only the triggers write the summaries, and only the reports' views read them.
REVOKE ALL ON totals, seller_totals, day_totals, buyer_totals, buyer_countries, pending_totals, current_totals, depot_totals, pending_scans
FROM app, batch, finance, helpdesk;
REVOKE ALL ON FUNCTION total_items, total_orders, total_customers, total_scans FROM PUBLIC, app, batch, finance, helpdesk;

-- A trigger with transition tables can have only one event.
CREATE PROCEDURE pg_temp.add_triggers(source regclass, handler regproc) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER total_inserts AFTER INSERT ON %s REFERENCING NEW TABLE new_rows EXECUTE FUNCTION %s()', source, handler);
    EXECUTE format('CREATE TRIGGER total_updates AFTER UPDATE ON %s REFERENCING OLD TABLE old_rows NEW TABLE new_rows EXECUTE FUNCTION %s()', source, handler);
    EXECUTE format('CREATE TRIGGER total_deletes AFTER DELETE ON %s REFERENCING OLD TABLE old_rows EXECUTE FUNCTION %s()', source, handler);
    EXECUTE format('CREATE TRIGGER total_truncates AFTER TRUNCATE ON %s EXECUTE FUNCTION %s()', source, handler);
END $$;

-- Creating a trigger keeps writers out until the commit, so no change is missed or counted twice. Each transaction locks one table.
BEGIN;
CALL pg_temp.add_triggers('order_items', 'total_items');
SELECT add_totals('seller', array_agg((seller_id, day_number(quarter), lines, cents)::total_change)) FROM seller_sales;
COMMIT;
BEGIN;
CALL pg_temp.add_triggers('orders', 'total_orders');
SELECT add_totals('day', array_agg((day_number(day) >> 6, day_number(day), orders, cents)::total_change)) FROM daily_sales;
SELECT add_totals('buyer', ARRAY(SELECT (customer_id >> 6, customer_id, count(*), sum(total_cents))::total_change FROM orders GROUP BY customer_id));
COMMIT;
BEGIN;
CALL pg_temp.add_triggers('customers', 'total_customers');
SELECT add_totals('country', array_agg((id >> 6, id, 1, country_number(country))::total_change)) FROM customers;
COMMIT;
BEGIN;
CALL pg_temp.add_triggers('tracking_events', 'total_scans');
INSERT INTO depot_totals SELECT depot, array_agg((code, scans, latest)::scan_cell ORDER BY code) FROM depot_load GROUP BY depot;
COMMIT;
ALTER TABLE seller_totals RESET (fillfactor);
ALTER TABLE day_totals RESET (fillfactor);
ALTER TABLE buyer_totals RESET (fillfactor);

CREATE OR REPLACE VIEW seller_sales AS
SELECT bucket AS seller_id, day_of(key) AS quarter, n AS lines, amount AS cents FROM current_totals WHERE summary = 'seller';
CREATE OR REPLACE VIEW daily_sales AS
SELECT day_of(key) AS day, n AS orders, amount AS cents FROM current_totals WHERE summary = 'day';
CREATE OR REPLACE VIEW customer_value AS
SELECT c.key::int AS id, country_of(c.amount)::char(2) AS country, b.n AS orders, b.amount AS cents
FROM current_totals c JOIN current_totals b USING (key) WHERE c.summary = 'country' AND b.summary = 'buyer';
CREATE OR REPLACE VIEW depot_load AS
SELECT depot, code, sum(scans)::bigint AS scans,
       CASE WHEN max(removed) IS NULL OR max(removed) < max(latest) THEN max(latest)
            ELSE (SELECT max(seen_at) FROM tracking_events e WHERE e.depot = parts.depot AND e.code = parts.code) END AS latest
FROM (TABLE pending_scans UNION ALL SELECT depot, c.*, NULL FROM depot_totals, unnest(cells) c) parts
GROUP BY depot, code HAVING sum(scans) > 0;

VACUUM ANALYZE products, customers, stock, sellers, seller_balances, vat_registrations, totals, pending_totals, depot_totals, pending_scans;
