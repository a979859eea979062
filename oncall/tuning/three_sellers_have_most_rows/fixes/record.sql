-- Each list is read from an index alone, and stops after its first entries. A partial index costs nothing to the writes that it leaves out.
CREATE INDEX CONCURRENTLY order_items_by_seller ON order_items (seller_id, order_id DESC, product_id) INCLUDE (quantity, unit_cents);
CREATE INDEX CONCURRENTLY ad_charges_of_shops ON ad_charges (seller_id, id) INCLUDE (campaign, cents) WHERE state <> 'waived' AND seller_id NOT IN (1, 2, 3);
CREATE INDEX CONCURRENTLY ad_charges_disputed ON ad_charges (seller_id, id) INCLUDE (cents) WHERE state = 'disputed';
CREATE INDEX CONCURRENTLY products_of_key_accounts ON products (seller_id, price_cents, id) INCLUDE (title) WHERE seller_id BETWEEN 1 AND 3;
CREATE INDEX CONCURRENTLY product_ranks_by_category ON product_ranks (category_id, score DESC, product_id, title);

-- A tally holds all of a seller's totals in one array of [key, count, cents], so a screen reads one row in place of a row for each key.
CREATE FUNCTION tally_rows(tally bigint[]) RETURNS TABLE (key int, n bigint, cents bigint) LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE ROWS 20 AS $$
BEGIN
    FOR i IN 1..cardinality(tally) / 3 LOOP
        key := tally[i][1]; n := tally[i][2]; cents := tally[i][3];
        RETURN NEXT;
    END LOOP;
END $$;
CREATE FUNCTION tally_add(tally bigint[], change bigint[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN ARRAY(SELECT ARRAY[key, sum(n), sum(cents)]::bigint[] FROM tally_rows(tally || change) GROUP BY key HAVING sum(n) <> 0 OR sum(cents) <> 0 ORDER BY key);
END $$;

-- Each writing transaction gets a slot that no other open one has, and readers add up a seller's slots.
-- So writers never wait for each other, and there are only as many slots as there were writers at once.
CREATE FUNCTION free_slot(source oid) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE slot int := 0;
BEGIN
    -- A transaction with a fixed snapshot can't update a row that changed since, so it takes a slot that is never reused.
    IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN RETURN -txid_current(); END IF;
    WHILE NOT pg_try_advisory_xact_lock(source::int, slot) LOOP slot := slot + 1; END LOOP;
    RETURN slot;
END $$;

CREATE FUNCTION empty_tallies() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DELETE FROM %I', TG_ARGV[0]);
    RETURN NULL;
END $$;

-- Ad spend is tallied for the key accounts only: a shop's few charges are cheaper to add up from the index than to keep a total of.
-- A trigger's argument is the sign of its rows, so an update takes the old rows away and adds the new.
CREATE TABLE campaign_tallies (seller_id int, slot bigint, tally bigint[] NOT NULL, PRIMARY KEY (seller_id, slot));
CREATE FUNCTION tally_charges() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE sign bigint := TG_ARGV[0]; seller int; change bigint[]; mine bigint;
BEGIN
    FOR seller, change IN
        SELECT seller_id, array_agg(ARRAY[campaign, sign, sign * cents]) FROM changed WHERE seller_id IN (1, 2, 3) AND state <> 'waived' GROUP BY 1
    LOOP
        mine := free_slot(TG_RELID);
        UPDATE campaign_tallies SET tally = tally_add(tally, change) WHERE seller_id = seller AND slot = mine;
        IF NOT FOUND THEN INSERT INTO campaign_tallies VALUES (seller, mine, tally_add('{}', change)); END IF;
    END LOOP;
    RETURN NULL;
END $$;
BEGIN;
LOCK ad_charges IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO campaign_tallies SELECT seller_id, 0, array_agg(ARRAY[campaign, clicks, cents] ORDER BY campaign) FROM ad_spend WHERE seller_id IN (1, 2, 3) GROUP BY 1;
CREATE TRIGGER tally_inserted AFTER INSERT ON ad_charges REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_charges('1');
CREATE TRIGGER tally_updated_new AFTER UPDATE ON ad_charges REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_charges('1');
CREATE TRIGGER tally_updated_old AFTER UPDATE ON ad_charges REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_charges('-1');
CREATE TRIGGER tally_deleted AFTER DELETE ON ad_charges REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_charges('-1');
CREATE TRIGGER tally_truncated AFTER TRUNCATE ON ad_charges FOR EACH STATEMENT EXECUTE FUNCTION empty_tallies('campaign_tallies');
COMMIT;

-- Given a seller, the planner works out the condition on `tallied`, and reads only one side of the union.
CREATE OR REPLACE VIEW ad_spend AS
SELECT seller_id, r.key AS campaign, sum(r.n)::bigint AS clicks, sum(r.cents)::bigint AS cents
FROM (SELECT true AS tallied, seller_id, 'billed'::text AS state, tally FROM campaign_tallies
      UNION ALL SELECT false, seller_id, state, ARRAY[[campaign, 1, cents]]::bigint[] FROM ad_charges) u, tally_rows(u.tally) r
WHERE tallied = (seller_id IN (1, 2, 3)) AND state <> 'waived' GROUP BY 1, 2 HAVING sum(r.n) > 0;

-- A key account's running total is worked out backwards from its tally, so only the newest charges are read.
-- A plan for each seller lets the shops use their partial index.
CREATE OR REPLACE FUNCTION ad_statement(seller int) RETURNS TABLE (charge_id bigint, amount int, spent_so_far bigint)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    IF seller IN (1, 2, 3) THEN
        spent_so_far := (SELECT sum(cents) FROM ad_spend WHERE seller_id = seller);
        FOR charge_id, amount IN SELECT id, cents FROM ad_charges WHERE seller_id = seller AND state <> 'waived' ORDER BY id DESC LIMIT 15 LOOP
            RETURN NEXT;
            spent_so_far := spent_so_far - amount;
        END LOOP;
    ELSE
        RETURN QUERY SELECT id, cents, sum(cents) OVER (ORDER BY id) FROM ad_charges WHERE seller_id = seller AND state <> 'waived' ORDER BY id DESC LIMIT 15;
    END IF;
END $$;

-- Sales are tallied in the same way: a key account's thousands of lines are of a few products, and a shop's sale writes no total.
CREATE TABLE sales_tallies (seller_id int, slot bigint, tally bigint[] NOT NULL, PRIMARY KEY (seller_id, slot));
CREATE FUNCTION tally_sales() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE sign bigint := TG_ARGV[0]; seller int; change bigint[]; mine bigint;
BEGIN
    FOR seller, change IN SELECT seller_id, array_agg(ARRAY[product_id, sign, sign * quantity * unit_cents]) FROM changed WHERE seller_id IN (1, 2, 3) GROUP BY 1 LOOP
        mine := free_slot(TG_RELID);
        UPDATE sales_tallies SET tally = tally_add(tally, change) WHERE seller_id = seller AND slot = mine;
        IF NOT FOUND THEN INSERT INTO sales_tallies VALUES (seller, mine, tally_add('{}', change)); END IF;
    END LOOP;
    RETURN NULL;
END $$;
BEGIN;
LOCK order_items IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO sales_tallies SELECT seller_id, 0, array_agg(ARRAY[product_id, lines, cents] ORDER BY product_id) FROM product_sales WHERE seller_id IN (1, 2, 3) GROUP BY 1;
CREATE TRIGGER tally_inserted AFTER INSERT ON order_items REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_sales('1');
CREATE TRIGGER tally_updated_new AFTER UPDATE ON order_items REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_sales('1');
CREATE TRIGGER tally_updated_old AFTER UPDATE ON order_items REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_sales('-1');
CREATE TRIGGER tally_deleted AFTER DELETE ON order_items REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION tally_sales('-1');
CREATE TRIGGER tally_truncated AFTER TRUNCATE ON order_items FOR EACH STATEMENT EXECUTE FUNCTION empty_tallies('sales_tallies');
COMMIT;
CREATE OR REPLACE VIEW product_sales AS
SELECT seller_id, r.key AS product_id, sum(r.n)::bigint AS lines, sum(r.cents)::bigint AS cents
FROM (SELECT true AS tallied, seller_id, tally FROM sales_tallies
      UNION ALL SELECT false, seller_id, ARRAY[[product_id, 1, quantity * unit_cents]]::bigint[] FROM order_items) u, tally_rows(u.tally) r
WHERE tallied = (seller_id IN (1, 2, 3)) GROUP BY 1, 2 HAVING sum(r.n) > 0;

-- Listings are tallied for every seller. Changes of price don't fire this row trigger, so the traffic pays nothing for it.
CREATE TABLE category_tallies (seller_id int, slot bigint, tally bigint[] NOT NULL, PRIMARY KEY (seller_id, slot)) WITH (fillfactor = 80);
CREATE FUNCTION tally_listing(seller int, category int, sign int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE change bigint[] := ARRAY[[category, sign, 0]]; mine bigint := free_slot('products'::regclass);
BEGIN
    UPDATE category_tallies SET tally = tally_add(tally, change) WHERE seller_id = seller AND slot = mine;
    IF NOT FOUND THEN INSERT INTO category_tallies VALUES (seller, mine, change); END IF;
END $$;
CREATE FUNCTION tally_listings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (OLD.seller_id, OLD.category_id) = (NEW.seller_id, NEW.category_id) THEN RETURN NULL; END IF;
    IF TG_OP <> 'INSERT' THEN PERFORM tally_listing(OLD.seller_id, OLD.category_id, -1); END IF;
    IF TG_OP <> 'DELETE' THEN PERFORM tally_listing(NEW.seller_id, NEW.category_id, 1); END IF;
    RETURN NULL;
END $$;
BEGIN;
LOCK products IN SHARE ROW EXCLUSIVE MODE;
INSERT INTO category_tallies SELECT seller_id, 0, array_agg(ARRAY[category_id, listings, 0] ORDER BY category_id) FROM shop_categories GROUP BY 1 ORDER BY 1;
CREATE TRIGGER tally_listings AFTER INSERT OR UPDATE OF seller_id, category_id OR DELETE ON products FOR EACH ROW EXECUTE FUNCTION tally_listings();
CREATE TRIGGER tally_truncated AFTER TRUNCATE ON products FOR EACH STATEMENT EXECUTE FUNCTION empty_tallies('category_tallies');
COMMIT;
CREATE OR REPLACE VIEW shop_categories AS
SELECT seller_id, r.key AS category_id, sum(r.n)::bigint AS listings FROM category_tallies, tally_rows(tally) r GROUP BY 1, 2 HAVING sum(r.n) > 0;

-- The cart is read once, as it is emptied.
CREATE OR REPLACE FUNCTION place_order(request text, buyer int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE made bigint;
BEGIN
    WITH taken AS (DELETE FROM cart_items WHERE customer_id = buyer RETURNING *),
         head AS (INSERT INTO orders (token, customer_id, status, total_cents) SELECT request, buyer, 'placed', sum(quantity * unit_cents) FROM taken RETURNING id),
         items AS (INSERT INTO order_items
                   SELECT (SELECT id FROM head), product_id, (SELECT seller_id FROM products WHERE id = product_id), quantity, unit_cents, added_at FROM taken)
    SELECT id INTO made FROM head;
    INSERT INTO stock_movements (product_id, change, kind) SELECT product_id, -quantity, 'sale' FROM order_items WHERE order_id = made ORDER BY 1;
    RETURN made;
END $$;

-- The update of the order returns its customer, which saves a second look-up.
CREATE OR REPLACE FUNCTION record_payment(paid bigint, reference text, cents int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE buyer int;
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

-- The batch is one range of the index, in place of a descent for each event. A generic plan doesn't probe the index for its estimates.
CREATE OR REPLACE FUNCTION send_notifications() RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE seen bigint := (SELECT position FROM consumer_offsets WHERE consumer = 'notifier');
BEGIN
    WITH fresh AS (UPDATE tracking_events SET notified_at = now()
                   WHERE id > seen AND id <= (SELECT max(id) FROM (SELECT id FROM tracking_events WHERE id > seen ORDER BY id LIMIT 5000) batch) RETURNING id, code),
         told AS (INSERT INTO notifications (event_id, body) SELECT id, 'Your parcel: ' || code FROM fresh RETURNING event_id)
    UPDATE consumer_offsets SET position = coalesce((SELECT max(event_id) FROM told), position) WHERE consumer = 'notifier';
END $$;

-- These routines read small tables whole, where a look-up is cheaper. JIT is off because a scan that can't be avoided would now look dear enough to compile.
ALTER FUNCTION place_order SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION record_payment SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION send_notifications SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION load_feed SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION issue_label_invoice SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;

-- With room on its page, a balance is updated in place. Packed full, the keys of 400 sellers fit on one page, so a look-up reads one level less.
ALTER TABLE seller_balances SET (fillfactor = 30);
ALTER INDEX seller_balances_pkey SET (fillfactor = 100);
VACUUM FULL seller_balances;
ALTER INDEX sellers_pkey SET (fillfactor = 100);
REINDEX INDEX CONCURRENTLY sellers_pkey;

-- A seller's statement reads a page or two when its entries lie together.
CLUSTER seller_ledger USING seller_ledger_seller_id_id_idx;
ALTER TABLE seller_ledger SET WITHOUT CLUSTER;

-- These indexes grew by page splits. Rebuilt, they give back space for the new ones.
REINDEX INDEX CONCURRENTLY orders_token_key;
REINDEX INDEX CONCURRENTLY orders_customer_id_placed_at_idx;
REINDEX INDEX CONCURRENTLY payments_provider_ref;
REINDEX INDEX CONCURRENTLY customers_email_key;

VACUUM ANALYZE ad_charges, order_items, products, product_ranks, feed_batches, seller_balances, seller_ledger, campaign_tallies, sales_tallies, category_tallies;
