-- Win room first: most of `customers` is dead space, and these indexes can be packed tighter.
-- Keys that arrive in rising order need no free space, and the others get a little. Each index is small, and is rebuilt in a transaction of its own.
ALTER TABLE customers SET (fillfactor = 85);  -- What is left free lets points be updated in place.
VACUUM FULL customers;
ALTER TABLE customers RESET (fillfactor);
DO $$
DECLARE name text; fill int;
BEGIN
    FOR name, fill IN
        SELECT unnest('{consent_events_pkey, crm_contacts_pkey, customer_addresses_pkey, dues_pkey, dues_receipts_pkey, kyc_checks_pkey, label_invoices_pkey,
                        mandates_current, mandates_pkey, marketing_consents_pkey, memberships_customer_id_key, memberships_pkey, order_items_pkey, orders_pkey,
                        payments_pkey, payments_order_id_idx, price_history_pkey, reviews_pkey, seller_ledger_pkey, stock_movements_pkey, tracking_events_pkey,
                        vouchers_pkey, wishlist_items_pkey}'::text[]), 100
        UNION ALL SELECT unnest('{product_ranks_pkey, products_pkey, products_seller_id_sku_key, stock_pkey}'::text[]), 97
        UNION ALL SELECT unnest('{label_invoices_token_key, orders_token_key, payments_provider_ref, tracking_events_token}'::text[]), 92
    LOOP
        EXECUTE format('ALTER INDEX %1$I SET (fillfactor = %2$s); REINDEX INDEX %1$I; ALTER INDEX %1$I RESET (fillfactor)', name, fill);
        COMMIT;
    END LOOP;
END $$;
REINDEX INDEX CONCURRENTLY tracking_events_words;
ALTER INDEX shop_visits_pkey SET (fillfactor = 100);
REINDEX INDEX CONCURRENTLY shop_visits_pkey;

-- A seller's entries then share a few pages, and so do a product's prices.
CLUSTER seller_ledger USING seller_ledger_seller_id_id_idx;
ALTER TABLE seller_ledger SET WITHOUT CLUSTER;
CLUSTER price_history USING price_history_product_id_changed_at_idx;
ALTER TABLE price_history SET WITHOUT CLUSTER;

-- With free space in its pages, a balance is updated in place. With more pages, the planner finds it by its key.
ALTER TABLE seller_balances SET (fillfactor = 50);
VACUUM FULL seller_balances;
ALTER TABLE seller_balances RESET (fillfactor);

-- Narrow indexes store a repeated key once, and partial ones leave out what is never asked for.
CREATE INDEX CONCURRENTLY ON shop_visits (customer_id) WITH (fillfactor = 95);
CREATE INDEX CONCURRENTLY ON shop_visits (date_trunc('hour', seen_at, 'UTC')) WITH (fillfactor = 100);
CREATE INDEX CONCURRENTLY ON shop_visits (coupon) INCLUDE (seconds) WITH (fillfactor = 100) WHERE coupon IS NOT NULL;
CREATE INDEX CONCURRENTLY ON shop_visits (product_id) WHERE seconds > 220;
CREATE INDEX CONCURRENTLY ON seller_ledger (order_id) WITH (fillfactor = 100) WHERE order_id IS NOT NULL;
CREATE INDEX CONCURRENTLY ON reviews (customer_id) WITH (fillfactor = 95);
CREATE INDEX CONCURRENTLY ON stock_movements (product_id) WITH (fillfactor = 97);

-- With the title in the index, a category's page doesn't visit the table.
CREATE INDEX CONCURRENTLY product_ranks_with_title ON product_ranks (category_id, score DESC, product_id) INCLUDE (title) WITH (fillfactor = 96);
DROP INDEX CONCURRENTLY product_ranks_category_id_score_product_id_idx;
ALTER INDEX product_ranks_with_title RENAME TO product_ranks_category_id_score_product_id_idx;

-- This takes no room: the index that is there gives a product's last prices.
CREATE OR REPLACE FUNCTION lowest_recent_price(item int) RETURNS int LANGUAGE plpgsql STABLE SET enable_bitmapscan = off AS $$
BEGIN
    RETURN (SELECT min(price_cents) FROM (SELECT price_cents FROM price_history WHERE product_id = item ORDER BY changed_at DESC FETCH FIRST 3 ROWS WITH TIES) last);
END $$;

-- PL/pgSQL keeps its plan, which saves the planner's reads on each call.
CREATE OR REPLACE FUNCTION visitors_in_hour(hour timestamptz) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT count(DISTINCT customer_id) FROM shop_visits WHERE date_trunc('hour', seen_at, 'UTC') = hour);
END $$;

-- Totals by product and by day are together smaller than one index on the visits.
-- Each writing transaction takes a slot that no other open one has, and the totals have a row for each key and slot.
-- So writers never wait for each other, and there are only as many rows as there were writers at once.
CREATE TABLE product_totals (product_id int NOT NULL, visits int NOT NULL, seconds bigint NOT NULL, slot smallint) WITH (fillfactor = 85);
CREATE TABLE channel_totals (day date NOT NULL, visits int NOT NULL, slot smallint, channel text NOT NULL);
CREATE FUNCTION count_visit(visit shop_visits, sign int) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE mine smallint; seen_on date := visit.seen_at AT TIME ZONE 'UTC';
BEGIN
    -- An older snapshot may miss a slot's latest rows, so the stricter isolation levels take no slot and only append.
    IF current_setting('transaction_isolation') = 'read committed' THEN
        mine := 0;
        WHILE NOT pg_try_advisory_xact_lock(7001, mine) LOOP mine := mine + 1; END LOOP;
    END IF;
    -- Nobody else writes to this slot, so a plain UPDATE is safe. It logs less than ON CONFLICT, which locks the row first.
    UPDATE product_totals SET visits = visits + sign, seconds = seconds + sign * visit.seconds::bigint WHERE product_id = visit.product_id AND slot = mine;
    IF NOT FOUND THEN INSERT INTO product_totals VALUES (visit.product_id, sign, sign * visit.seconds::bigint, mine); END IF;
    UPDATE channel_totals SET visits = visits + sign WHERE day = seen_on AND channel = visit.channel AND slot = mine;
    IF NOT FOUND THEN INSERT INTO channel_totals VALUES (seen_on, sign, mine, visit.channel); END IF;
END $$;
CREATE FUNCTION keep_visit_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN TRUNCATE product_totals, channel_totals; END IF;
    IF TG_OP IN ('UPDATE', 'DELETE') THEN PERFORM count_visit(OLD, -1); END IF;
    IF TG_OP IN ('UPDATE', 'INSERT') THEN PERFORM count_visit(NEW, 1); END IF;
    RETURN NULL;
END $$;

-- The triggers' lock keeps writers out until the totals are filled.
BEGIN;
CREATE TRIGGER keep_visit_totals AFTER INSERT OR UPDATE OR DELETE ON shop_visits FOR EACH ROW EXECUTE FUNCTION keep_visit_totals();
CREATE TRIGGER empty_visit_totals AFTER TRUNCATE ON shop_visits EXECUTE FUNCTION keep_visit_totals();
INSERT INTO product_totals SELECT product_id, visits, seconds, 0 FROM product_interest ORDER BY product_id;
INSERT INTO channel_totals SELECT day, visits, 0, channel FROM channel_days ORDER BY day, channel;
CREATE UNIQUE INDEX ON product_totals (product_id, slot);
CREATE UNIQUE INDEX ON channel_totals (day, channel, slot) WITH (fillfactor = 100);
COMMIT;
CREATE OR REPLACE VIEW product_interest AS
SELECT product_id, sum(visits) AS visits, sum(seconds)::bigint AS seconds FROM product_totals GROUP BY 1 HAVING sum(visits) > 0;
CREATE OR REPLACE VIEW channel_days AS
SELECT day, channel, sum(visits) AS visits FROM channel_totals GROUP BY 1, 2 HAVING sum(visits) > 0;

-- These routines read small tables whole, where a look-up by key touches fewer rows.
ALTER FUNCTION apply_ledger_entry SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION issue_label_invoice SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;
ALTER FUNCTION load_feed SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off;

-- RETURNING hands on the order's items, and below its customer, so that they aren't looked up again.
CREATE OR REPLACE FUNCTION place_order(request text, buyer int) RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE made bigint;
BEGIN
    INSERT INTO orders (token, customer_id, status, total_cents)
    SELECT request, buyer, 'placed', sum(quantity * unit_cents) FROM cart_items WHERE customer_id = buyer RETURNING id INTO made;
    WITH taken AS (DELETE FROM cart_items WHERE customer_id = buyer RETURNING *),
         items AS (INSERT INTO order_items SELECT made, product_id, (SELECT seller_id FROM products WHERE id = product_id), quantity, unit_cents, added_at FROM taken
                   RETURNING product_id, quantity)
    INSERT INTO stock_movements (product_id, change, kind) SELECT product_id, -quantity, 'sale' FROM items ORDER BY 1;
    RETURN made;
END $$;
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

-- One range of ids descends the index once, where a list descends it for each id. The generic plan saves the planner's reads.
CREATE OR REPLACE FUNCTION send_notifications() RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_bitmapscan = off AS $$
DECLARE seen bigint := (SELECT position FROM consumer_offsets WHERE consumer = 'notifier');
BEGIN
    WITH fresh AS (UPDATE tracking_events SET notified_at = now()
                   WHERE id > seen AND id <= (SELECT max(id) FROM (SELECT id FROM tracking_events WHERE id > seen ORDER BY id LIMIT 5000) due) RETURNING id, code),
         told AS (INSERT INTO notifications (event_id, body) SELECT id, 'Your parcel: ' || code FROM fresh RETURNING event_id)
    UPDATE consumer_offsets SET position = coalesce((SELECT max(event_id) FROM told), position) WHERE consumer = 'notifier';
END $$;

ANALYZE shop_visits, seller_ledger, price_history, seller_balances, feed_batches;
