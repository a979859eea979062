-- Each list stops after its first entries, whatever the seller's size. The few disputes get an index of their own.
CREATE INDEX CONCURRENTLY ON ad_charges (seller_id, id) INCLUDE (cents) WHERE state <> 'waived';
CREATE INDEX CONCURRENTLY ON ad_charges (seller_id, id) INCLUDE (cents) WHERE state = 'disputed';
CREATE INDEX CONCURRENTLY ON products (seller_id, price_cents, id);
-- A shop has few sales, so a narrow index and a sort will do.
CREATE INDEX CONCURRENTLY ON order_items (seller_id);

-- Each writing transaction gets a slot that no other open one has, and a summary has a row for each key and slot.
-- So writers never wait for each other, and there are only as many rows as there were writers at once.
CREATE FUNCTION free_slot() RETURNS smallint LANGUAGE plpgsql AS $$
DECLARE slot int := 0;
BEGIN
    WHILE NOT pg_try_advisory_xact_lock(7001, slot) LOOP slot := slot + 1; END LOOP;
    RETURN slot;
END $$;

-- Ad spend by campaign, stored in the order in which it is read, with room for updates in place.
BEGIN;
LOCK ad_charges IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE campaign_totals WITH (fillfactor = 70) AS
SELECT seller_id, campaign, cents, clicks::int, 0::smallint AS slot FROM ad_spend ORDER BY 1, 2;
ALTER TABLE campaign_totals ADD PRIMARY KEY (seller_id, campaign, slot);
CREATE FUNCTION keep_campaign_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.state <> 'waived' THEN
        INSERT INTO campaign_totals AS t (seller_id, campaign, clicks, cents, slot) VALUES (OLD.seller_id, OLD.campaign, -1, -OLD.cents::bigint, free_slot())
        ON CONFLICT (seller_id, campaign, slot) DO UPDATE SET clicks = t.clicks + excluded.clicks, cents = t.cents + excluded.cents;
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.state <> 'waived' THEN
        INSERT INTO campaign_totals AS t (seller_id, campaign, clicks, cents, slot) VALUES (NEW.seller_id, NEW.campaign, 1, NEW.cents::bigint, free_slot())
        ON CONFLICT (seller_id, campaign, slot) DO UPDATE SET clicks = t.clicks + excluded.clicks, cents = t.cents + excluded.cents;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_campaign_totals AFTER INSERT OR UPDATE OF seller_id, campaign, cents, state OR DELETE ON ad_charges FOR EACH ROW EXECUTE FUNCTION keep_campaign_totals();
COMMIT;
CREATE OR REPLACE VIEW ad_spend AS
SELECT seller_id, campaign, sum(clicks) AS clicks, sum(cents)::bigint AS cents FROM campaign_totals GROUP BY 1, 2 HAVING sum(clicks) > 0;

-- The running total is worked out backwards from the summary, so only the page's own charges are read.
CREATE OR REPLACE FUNCTION ad_statement(seller int) RETURNS TABLE (charge_id bigint, amount int, spent_so_far bigint) LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT id, cents, (SELECT sum(t.cents)::bigint FROM campaign_totals t WHERE t.seller_id = seller) - sum(cents) OVER (ORDER BY id DESC) + cents
    FROM (SELECT id, cents FROM ad_charges WHERE seller_id = seller AND state <> 'waived' ORDER BY id DESC LIMIT 15) page ORDER BY id DESC;
END $$;

-- A key account's thousands of lines are of a few products.
BEGIN;
LOCK order_items IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE product_totals WITH (fillfactor = 85) AS
SELECT seller_id, product_id, cents, lines::int, 0::smallint AS slot FROM product_sales ORDER BY 1, 2;
ALTER TABLE product_totals ADD PRIMARY KEY (seller_id, product_id, slot);
CREATE FUNCTION keep_product_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO product_totals AS t (seller_id, product_id, lines, cents, slot) VALUES (OLD.seller_id, OLD.product_id, -1, -OLD.quantity::bigint * OLD.unit_cents, free_slot())
        ON CONFLICT (seller_id, product_id, slot) DO UPDATE SET lines = t.lines + excluded.lines, cents = t.cents + excluded.cents;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO product_totals AS t (seller_id, product_id, lines, cents, slot) VALUES (NEW.seller_id, NEW.product_id, 1, NEW.quantity::bigint * NEW.unit_cents, free_slot())
        ON CONFLICT (seller_id, product_id, slot) DO UPDATE SET lines = t.lines + excluded.lines, cents = t.cents + excluded.cents;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_product_totals AFTER INSERT OR UPDATE OF seller_id, product_id, quantity, unit_cents OR DELETE ON order_items FOR EACH ROW EXECUTE FUNCTION keep_product_totals();
COMMIT;
CREATE OR REPLACE VIEW product_sales AS
SELECT seller_id, product_id, sum(lines) AS lines, sum(cents)::bigint AS cents FROM product_totals GROUP BY 1, 2 HAVING sum(lines) > 0;

-- Changes of price don't fire this trigger, so the traffic pays nothing for it.
BEGIN;
LOCK products IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE category_totals WITH (fillfactor = 100) AS
SELECT seller_id, category_id, listings::int, 0::smallint AS slot FROM shop_categories ORDER BY 1, 2;
ALTER TABLE category_totals ADD PRIMARY KEY (seller_id, category_id, slot);
CREATE FUNCTION keep_category_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO category_totals AS t (seller_id, category_id, listings, slot) VALUES (OLD.seller_id, OLD.category_id, -1, free_slot())
        ON CONFLICT (seller_id, category_id, slot) DO UPDATE SET listings = t.listings + excluded.listings;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO category_totals AS t (seller_id, category_id, listings, slot) VALUES (NEW.seller_id, NEW.category_id, 1, free_slot())
        ON CONFLICT (seller_id, category_id, slot) DO UPDATE SET listings = t.listings + excluded.listings;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_category_totals AFTER INSERT OR UPDATE OF seller_id, category_id OR DELETE ON products FOR EACH ROW EXECUTE FUNCTION keep_category_totals();
COMMIT;
CREATE OR REPLACE VIEW shop_categories AS SELECT seller_id, category_id, sum(listings) AS listings FROM category_totals GROUP BY 1, 2 HAVING sum(listings) > 0;

-- The services' routines read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;
ALTER ROLE batch SET random_page_cost = 1.1;
ALTER FUNCTION place_order SET enable_seqscan = off;
ALTER FUNCTION load_feed SET enable_seqscan = off;
