-- Win room first: most of `customers` is dead space, and these indexes were filled in no order.
VACUUM FULL customers;
REINDEX INDEX CONCURRENTLY price_history_product_id_changed_at_idx;
REINDEX INDEX CONCURRENTLY products_seller_id_sku_key;
REINDEX INDEX CONCURRENTLY customer_addresses_pkey;

-- Narrow indexes store a repeated key once, and partial ones leave out what is never asked for.
CREATE INDEX CONCURRENTLY ON shop_visits (customer_id);
CREATE INDEX CONCURRENTLY ON shop_visits (coupon) INCLUDE (seconds) WHERE coupon IS NOT NULL;
CREATE INDEX CONCURRENTLY ON shop_visits (product_id) WHERE seconds > 220;
CREATE INDEX CONCURRENTLY ON seller_ledger (order_id);
CREATE INDEX CONCURRENTLY ON reviews (customer_id);
CREATE INDEX CONCURRENTLY ON stock_movements (product_id);

-- Visits lie in the order of their times, so a block range index of a few pages finds an hour.
CREATE INDEX CONCURRENTLY ON shop_visits USING brin (seen_at) WITH (pages_per_range = 1);
CREATE OR REPLACE FUNCTION visitors_in_hour(hour timestamptz) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT count(DISTINCT customer_id) FROM shop_visits
            WHERE seen_at >= hour AND seen_at <= hour + interval '1 hour' AND date_trunc('hour', seen_at, 'UTC') = hour);
END $$;

-- This takes no room: the index that is there gives a product's last prices.
CREATE OR REPLACE FUNCTION lowest_recent_price(item int) RETURNS int LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT min(price_cents) FROM (SELECT price_cents FROM price_history WHERE product_id = item ORDER BY changed_at DESC FETCH FIRST 3 ROWS WITH TIES) last);
END $$;

-- Each writing transaction gets a slot that no other open one has, and a summary has a row for each key and slot.
-- So writers never wait for each other, and there are only as many rows as there were writers at once.
CREATE FUNCTION free_slot() RETURNS smallint LANGUAGE plpgsql AS $$
DECLARE slot int := 0;
BEGIN
    WHILE NOT pg_try_advisory_xact_lock(7001, slot) LOOP slot := slot + 1; END LOOP;
    RETURN slot;
END $$;

-- Both summaries together are smaller than one index on the visits.
BEGIN;
LOCK shop_visits IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE product_totals WITH (fillfactor = 90) AS
SELECT product_id, visits::int, seconds, 0::smallint AS slot FROM product_interest ORDER BY 1;
ALTER TABLE product_totals ADD PRIMARY KEY (product_id, slot);
CREATE FUNCTION keep_product_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO product_totals AS t (product_id, visits, seconds, slot) VALUES (OLD.product_id, -1, -OLD.seconds::bigint, free_slot())
        ON CONFLICT (product_id, slot) DO UPDATE SET visits = t.visits + excluded.visits, seconds = t.seconds + excluded.seconds;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO product_totals AS t (product_id, visits, seconds, slot) VALUES (NEW.product_id, 1, NEW.seconds::bigint, free_slot())
        ON CONFLICT (product_id, slot) DO UPDATE SET visits = t.visits + excluded.visits, seconds = t.seconds + excluded.seconds;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_product_totals AFTER INSERT OR UPDATE OF product_id, seconds OR DELETE ON shop_visits FOR EACH ROW EXECUTE FUNCTION keep_product_totals();
COMMIT;
CREATE OR REPLACE VIEW product_interest AS SELECT product_id, sum(visits) AS visits, sum(seconds)::bigint AS seconds FROM product_totals GROUP BY 1 HAVING sum(visits) > 0;
BEGIN;
LOCK shop_visits IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE channel_totals WITH (fillfactor = 100) AS
SELECT day, visits::int, 0::smallint AS slot, channel FROM channel_days ORDER BY day, channel;
ALTER TABLE channel_totals ADD PRIMARY KEY (day, channel, slot);
CREATE FUNCTION keep_channel_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO channel_totals AS t (day, channel, visits, slot) VALUES (OLD.seen_at AT TIME ZONE 'UTC', OLD.channel, -1, free_slot())
        ON CONFLICT (day, channel, slot) DO UPDATE SET visits = t.visits + excluded.visits;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO channel_totals AS t (day, channel, visits, slot) VALUES (NEW.seen_at AT TIME ZONE 'UTC', NEW.channel, 1, free_slot())
        ON CONFLICT (day, channel, slot) DO UPDATE SET visits = t.visits + excluded.visits;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_channel_totals AFTER INSERT OR UPDATE OF seen_at, channel OR DELETE ON shop_visits FOR EACH ROW EXECUTE FUNCTION keep_channel_totals();
COMMIT;
CREATE OR REPLACE VIEW channel_days AS SELECT day, channel, sum(visits) AS visits FROM channel_totals GROUP BY 1, 2 HAVING sum(visits) > 0;

-- The services' routines read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;
ALTER ROLE batch SET random_page_cost = 1.1;
ALTER FUNCTION place_order SET enable_seqscan = off;
ALTER FUNCTION load_feed SET enable_seqscan = off;
