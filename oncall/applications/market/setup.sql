-- Catalogue and prices
CREATE TABLE sellers (id int PRIMARY KEY, name text NOT NULL, country char(2) NOT NULL, fee_bp int NOT NULL);
CREATE TABLE categories (id int PRIMARY KEY, name text NOT NULL, promise text NOT NULL);
CREATE TABLE customers (id int PRIMARY KEY, email text NOT NULL UNIQUE, country char(2) NOT NULL, points bigint NOT NULL DEFAULT 0);
CREATE TABLE products (
    id int PRIMARY KEY, seller_id int NOT NULL REFERENCES sellers, category_id int NOT NULL REFERENCES categories,
    sku text NOT NULL, title text NOT NULL, price_cents int NOT NULL CHECK (price_cents > 0), UNIQUE (seller_id, sku));
CREATE TABLE price_history (id bigserial PRIMARY KEY, token text, product_id int NOT NULL, price_cents int NOT NULL, changed_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE feed_batches (id bigserial PRIMARY KEY, token text NOT NULL UNIQUE, state text NOT NULL, finished_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE feed_rows (batch_id bigint NOT NULL REFERENCES feed_batches, product_id int NOT NULL, price_cents int NOT NULL, PRIMARY KEY (batch_id, product_id));
CREATE TABLE stock (product_id int PRIMARY KEY, on_hand int NOT NULL);
CREATE TABLE stock_movements (id bigserial PRIMARY KEY, product_id int NOT NULL, change int NOT NULL, kind text NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE reviews (id bigserial PRIMARY KEY, token text NOT NULL, product_id int NOT NULL, customer_id int NOT NULL, stars int NOT NULL);
CREATE TABLE product_ranks (product_id int PRIMARY KEY, category_id int NOT NULL, title text NOT NULL, blurb text NOT NULL, score numeric NOT NULL);
CREATE TABLE partner_exports (id bigserial PRIMARY KEY, products int NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE search_log (token text NOT NULL, category_id int NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp());

-- Orders and money
CREATE TABLE cart_items (customer_id int, product_id int, quantity int NOT NULL, unit_cents int NOT NULL, added_at timestamptz NOT NULL DEFAULT clock_timestamp(), PRIMARY KEY (customer_id, product_id));
CREATE TABLE orders (id bigserial PRIMARY KEY, token text NOT NULL UNIQUE, customer_id int NOT NULL, status text NOT NULL, total_cents int NOT NULL, placed_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE order_items (order_id bigint, product_id int, seller_id int NOT NULL, quantity int NOT NULL, unit_cents int NOT NULL, added_at timestamptz NOT NULL, PRIMARY KEY (order_id, product_id));
CREATE TABLE payments (id bigserial PRIMARY KEY, order_id bigint NOT NULL, provider_ref text NOT NULL, amount_cents int NOT NULL, received_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE refunds (id bigserial PRIMARY KEY, order_id bigint NOT NULL, provider_ref text NOT NULL, amount_cents int NOT NULL, state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'sent', 'cancelled')));
CREATE TABLE write_offs (id bigserial PRIMARY KEY, provider_ref text NOT NULL, amount_cents int NOT NULL CHECK (amount_cents > 0), reason text NOT NULL);
CREATE TABLE vouchers (id bigserial PRIMARY KEY, customer_id int NOT NULL, state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'spent', 'void')), issued_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE customer_credits (id bigserial PRIMARY KEY, customer_id int NOT NULL, order_id bigint, amount_cents int NOT NULL, reason text NOT NULL, issued_by text NOT NULL DEFAULT current_user);
CREATE TABLE seller_ledger (id bigserial PRIMARY KEY, seller_id int NOT NULL, order_id bigint, kind text NOT NULL, amount_cents bigint NOT NULL, memo text, posted_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE seller_ledger_closed (LIKE seller_ledger);
CREATE TABLE seller_balances (seller_id int PRIMARY KEY, balance_cents bigint NOT NULL);
CREATE TABLE payout_accounts (seller_id int PRIMARY KEY, holder text NOT NULL, iban text NOT NULL);
CREATE TABLE account_changes (id bigserial PRIMARY KEY, token text NOT NULL, seller_id int NOT NULL, field text NOT NULL, outcome text NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp(), tested_at timestamptz);
CREATE TABLE payout_holds (seller_id int, reason text, PRIMARY KEY (seller_id, reason));

-- Parcels
CREATE TABLE tracking_events (
    id serial, shipment_id int NOT NULL, token text NOT NULL, code text NOT NULL, depot text NOT NULL, detail text NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT clock_timestamp(), notified_at timestamptz) WITH (fillfactor = 45);
CREATE TABLE carrier_billing_scans (LIKE tracking_events, PRIMARY KEY (id));
CREATE TABLE delivery_proofs (event_id int PRIMARY KEY, shipment_id int NOT NULL, seen_at timestamptz NOT NULL);
CREATE TABLE notifications (id bigserial PRIMARY KEY, event_id int NOT NULL, body text NOT NULL);
CREATE TABLE consumer_offsets (consumer text PRIMARY KEY, position int NOT NULL);

-- Marketing mail
CREATE TABLE marketing_consents (customer_id int PRIMARY KEY, subscribed boolean NOT NULL, decided_at timestamptz NOT NULL);
CREATE TABLE consent_events (id bigserial PRIMARY KEY, token text NOT NULL, customer_id int NOT NULL, subscribed boolean NOT NULL, at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE crm_contacts (customer_id int PRIMARY KEY, opted_in boolean NOT NULL, decided_at timestamptz NOT NULL, confirmed boolean NOT NULL, exported_at timestamptz NOT NULL);
CREATE TABLE mail_suppressions (email text PRIMARY KEY, reason text NOT NULL);
CREATE TABLE campaigns (id int PRIMARY KEY, subject text NOT NULL, country char(2) NOT NULL, state text NOT NULL CHECK (state IN ('scheduled', 'released', 'paused')), note text);
CREATE TABLE mail_outbox (id bigserial PRIMARY KEY, campaign_id int NOT NULL, customer_id int NOT NULL, state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'sent', 'cancelled')), UNIQUE (customer_id, campaign_id));

-- Plus memberships
CREATE TABLE billing_calendar (today date NOT NULL);
CREATE TABLE memberships (id int PRIMARY KEY, customer_id int NOT NULL UNIQUE, fee_cents int NOT NULL, renews_on date NOT NULL, ended_on date);
CREATE TABLE mandates (ref text PRIMARY KEY, membership_id int NOT NULL, method text NOT NULL, is_current boolean NOT NULL);
CREATE TABLE dues (id bigserial PRIMARY KEY, membership_id int NOT NULL, period date NOT NULL, amount_cents int NOT NULL, state text NOT NULL DEFAULT 'due' CHECK (state IN ('due', 'collected', 'waived')), UNIQUE (membership_id, period));
CREATE TABLE dues_receipts (due_id bigint PRIMARY KEY, channel text NOT NULL, amount_cents int NOT NULL);

-- Shipping labels and their VAT
CREATE TABLE tax_calendar (today date NOT NULL);
CREATE TABLE vat_rates (country char(2), valid_from date, rate_bp int NOT NULL, PRIMARY KEY (country, valid_from));
CREATE TABLE vat_registrations (seller_id int, valid_from date, valid_until date, vat_number text NOT NULL, PRIMARY KEY (seller_id, valid_from));
CREATE TABLE label_invoices (id bigserial PRIMARY KEY, token text NOT NULL UNIQUE, seller_id int NOT NULL, country char(2) NOT NULL, supplied_on date NOT NULL, net_cents int NOT NULL, vat_cents int NOT NULL);
CREATE TABLE invoice_corrections (id bigserial PRIMARY KEY, invoice_id bigint NOT NULL REFERENCES label_invoices, booked_on date NOT NULL, vat_cents int NOT NULL, note text);
CREATE TABLE vat_returns (day date, country char(2), vat_cents bigint NOT NULL, PRIMARY KEY (day, country));

-- Back office
CREATE TABLE countries (code char(2) PRIMARY KEY, name text NOT NULL, language char(2) NOT NULL, ships_to boolean NOT NULL);
CREATE TABLE carriers (code text PRIMARY KEY, name text NOT NULL, cents_per_sort int NOT NULL, max_grams int NOT NULL);
CREATE TABLE depots (name text PRIMARY KEY, country char(2) NOT NULL, last_pickup time NOT NULL);
CREATE TABLE shipping_rates (carrier text REFERENCES carriers, up_to_grams int, cents int NOT NULL, PRIMARY KEY (carrier, up_to_grams));
CREATE TABLE customer_addresses (customer_id int PRIMARY KEY, street text NOT NULL, postcode text NOT NULL);
CREATE TABLE wishlist_items (customer_id int, product_id int, added_on date NOT NULL, PRIMARY KEY (customer_id, product_id));
CREATE TABLE return_reasons (code text PRIMARY KEY, label text NOT NULL, seller_pays_postage boolean NOT NULL);
CREATE TABLE return_requests (id serial PRIMARY KEY, order_id bigint NOT NULL, reason text NOT NULL REFERENCES return_reasons, outcome text NOT NULL);
CREATE TABLE support_tickets (id serial PRIMARY KEY, customer_id int NOT NULL, subject text NOT NULL, state text NOT NULL);
CREATE TABLE help_articles (slug text PRIMARY KEY, title text NOT NULL, views int NOT NULL);
CREATE TABLE promo_codes (code text PRIMARY KEY, percent_off int NOT NULL, minimum_cents int NOT NULL, is_active boolean NOT NULL);
CREATE TABLE fraud_rules (name text PRIMARY KEY, threshold int NOT NULL, action text NOT NULL);
CREATE TABLE kyc_checks (seller_id int, document text, verdict text NOT NULL, PRIMARY KEY (seller_id, document));
CREATE TABLE ad_slots (page text, place int, floor_cents int NOT NULL, PRIMARY KEY (page, place));
CREATE TABLE feature_flags (name text PRIMARY KEY, percent int NOT NULL, owner text NOT NULL);
CREATE TABLE legacy_events (shop_id int NOT NULL, action text NOT NULL, happened_on date NOT NULL) WITH (autovacuum_enabled = off);

INSERT INTO sellers SELECT n,
    (ARRAY['Amber', 'Birch', 'Cedar', 'Delta', 'Ember', 'Fjord', 'Granite', 'Harbour', 'Indigo', 'Juniper', 'Kestrel', 'Linden', 'Meadow', 'Nordic', 'Orchard', 'Pebble', 'Quarry', 'River', 'Summit', 'Tundra'])[1 + n % 20] || ' ' ||
    (ARRAY['Goods', 'Works', 'Supply', 'Trading', 'Studio', 'Living', 'Craft', 'Outfitters', 'Depot', 'Atelier', 'House', 'Makers', 'Store', 'Design', 'Imports', 'Workshop', 'Corner', 'Collective', 'Direct', 'Mill'])[1 + n / 20 % 20],
    (ARRAY['DE', 'FR', 'NL', 'AT', 'ES', 'NL', 'IT'])[1 + n % 7], 800 + n % 5 * 100 FROM generate_series(1, 400) n;
INSERT INTO categories SELECT n, name, 'Everything in ' || name || ' is checked by our buyers before it is listed. It leaves the seller within two working days, '
    || 'is tracked all the way to your door, and can be sent back within thirty days. Plus members pay nothing for delivery or for returns.'
FROM unnest(ARRAY['Kitchen', 'Garden', 'Lighting', 'Bedroom', 'Bathroom', 'Office', 'Camping', 'Cycling', 'Pets', 'Nursery', 'Workshop', 'Travel', 'Dining', 'Hallway', 'Balcony',
                  'Laundry', 'Music', 'Fitness', 'Crafts', 'Gifts']) WITH ORDINALITY c (name, n);
INSERT INTO customers SELECT n, (ARRAY['blue', 'quiet', 'sunny', 'lucky', 'north', 'little', 'rapid'])[1 + n % 7] || (ARRAY['fox', 'otter', 'maple', 'comet', 'heron'])[1 + n % 5] || n
    || (ARRAY['@example.com', '@example.org'])[1 + n % 2], (ARRAY['DE', 'FR', 'NL'])[1 + n % 3] FROM generate_series(1, 3000) n;
INSERT INTO products SELECT n, 1 + n * 37 % 400, 1 + n / 3 % 20, (1001 + (n - 1) / 400)::text,
    (ARRAY['Oak', 'Steel', 'Linen', 'Bamboo', 'Copper', 'Felt', 'Cork', 'Canvas', 'Walnut', 'Enamel', 'Rattan'])[1 + n % 11] || ' ' ||
    (ARRAY['basket', 'shelf', 'lamp', 'stool', 'tray', 'organiser', 'mat', 'box', 'stand', 'bag', 'hook rail', 'bench', 'cover'])[1 + n % 13] || ', ' || 20 + n % 17 * 5 || ' cm',
    (5 + n * 7919 % 190) * 100 + (ARRAY[0, 50, 99])[1 + n / 7 % 3] FROM generate_series(1, 12000) n;
INSERT INTO price_history (product_id, price_cents, changed_at) SELECT id, price_cents, now() - interval '20 days' - id * interval '1 min' FROM products WHERE id % 9 = 0;
INSERT INTO orders (token, customer_id, status, total_cents, placed_at)
SELECT 'web-' || 700000 + n, 1 + n * 13 % 3000, 'paid', price_cents, now() - interval '2 days' - (5000 - n) * interval '30 min'
FROM generate_series(1, 5000) n JOIN products p ON p.id = 1 + n * 17 % 12000 ORDER BY n;
INSERT INTO order_items SELECT o.id, p.id, p.seller_id, 1, p.price_cents, placed_at - interval '6 min' FROM orders o JOIN products p ON p.id = 1 + o.id * 17 % 12000;
INSERT INTO payments (order_id, provider_ref, amount_cents, received_at) SELECT id, 'ch_' || md5(token), total_cents, placed_at FROM orders ORDER BY id;
INSERT INTO payments (order_id, provider_ref, amount_cents, received_at) SELECT id, 'ch_' || md5(token || id), total_cents, placed_at + interval '40 s' FROM orders WHERE id % 450 = 0 ORDER BY id;
INSERT INTO refunds (order_id, provider_ref, amount_cents, state) SELECT order_id, provider_ref, amount_cents, 'sent' FROM payments WHERE id > 5000 ORDER BY id;
INSERT INTO write_offs (provider_ref, amount_cents, reason) SELECT provider_ref, 1500, 'dispute_fee' FROM payments WHERE id % 1100 = 0;
INSERT INTO customer_credits (customer_id, order_id, amount_cents, reason, issued_by) SELECT customer_id, id, 500, 'goodwill', 'helpdesk' FROM orders WHERE id % 170 = 0;
UPDATE customers c SET points = o.points FROM (SELECT customer_id, sum(total_cents / 100) points FROM orders GROUP BY 1) o WHERE o.customer_id = c.id;
INSERT INTO vouchers (customer_id, state, issued_at) SELECT id, CASE WHEN id % 4 = 0 THEN 'open' ELSE 'spent' END, now() - interval '2 days' - id * interval '20 min' FROM customers, generate_series(1, points / 200);
UPDATE customers SET points = points % 200 WHERE points >= 200;
INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents, posted_at)
SELECT seller_id, order_id, 'sale', unit_cents, placed_at FROM order_items JOIN orders ON id = order_id ORDER BY id;
WITH moved AS (DELETE FROM seller_ledger WHERE id <= 300 RETURNING *) INSERT INTO seller_ledger_closed SELECT * FROM moved;
INSERT INTO seller_balances SELECT seller_id, sum(unit_cents) FROM order_items GROUP BY 1;
INSERT INTO stock_movements (product_id, change, kind, at) SELECT id, 40 + id * 7 % 460, 'count', now() - interval '1 day' FROM products;
INSERT INTO stock SELECT product_id, change FROM stock_movements;
INSERT INTO reviews (token, product_id, customer_id, stars) SELECT 'web-' || 300000 + n, 1 + n * n % 11987, 1 + n % 3000, 1 + n * 3 % 5 FROM generate_series(1, 4000) n;
INSERT INTO product_ranks SELECT p.id, category_id, title, promise, coalesce(stars, 0)
FROM products p JOIN categories c ON c.id = category_id LEFT JOIN (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r ON r.product_id = p.id;
INSERT INTO partner_exports (products, at) SELECT 12000, now() - n * interval '1 day' FROM generate_series(14, 1, -1) n;
INSERT INTO search_log SELECT 'web-' || 900000 + n, 1 + n * n % 19, now() - n * interval '7 min' FROM generate_series(1, 500) n;
INSERT INTO payout_accounts SELECT id, name, 'DE' || 10 + id % 89 || '50010517' || 1000000000 + id::bigint * 982451653 % 8999999999 FROM sellers;
INSERT INTO account_changes (token, seller_id, field, outcome, at, tested_at)
SELECT 'web-' || 40000 + id, id, 'iban', 'applied', now() - (410 - id) * interval '11 h', now() - (409 - id) * interval '11 h' FROM sellers WHERE id % 6 = 0 ORDER BY id;
INSERT INTO payout_holds VALUES (391, 'compliance'), (394, 'compliance'), (398, 'insolvency');

INSERT INTO countries VALUES ('DE', 'Germany', 'de', true), ('FR', 'France', 'fr', true), ('NL', 'Netherlands', 'nl', true), ('AT', 'Austria', 'de', false), ('ES', 'Spain', 'es', false), ('IT', 'Italy', 'it', false);
INSERT INTO carriers VALUES ('swl', 'Swallow Parcels', 4, 31500), ('rhx', 'Rhine Express', 5, 20000), ('lmb', 'Last Mile Bikes', 9, 8000);
INSERT INTO depots VALUES ('Bremen', 'DE', '18:00'), ('Kassel', 'DE', '21:30'), ('Leipzig', 'DE', '22:00'), ('Lille', 'FR', '19:00'), ('Lyon', 'FR', '18:30'), ('Tilburg', 'NL', '20:00'), ('Zwolle', 'NL', '17:45');
INSERT INTO shipping_rates SELECT code, grams, 320 + cents_per_sort * 15 + grams / 25 FROM carriers, unnest(ARRAY[1000, 2000, 5000, 8000, 20000]) grams WHERE grams <= max_grams;
INSERT INTO customer_addresses SELECT id, CASE country WHEN 'DE' THEN 'Gartenweg ' WHEN 'FR' THEN 'Rue du Moulin ' ELSE 'Kerkstraat ' END || 1 + id % 140, (10000 + id * 271 % 80000)::text FROM customers;
INSERT INTO wishlist_items SELECT 1 + n * 7 % 3000, 1 + n * 53 % 12000, current_date - n % 200 FROM generate_series(1, 1500) n;
INSERT INTO return_reasons VALUES ('damaged', 'Arrived damaged', true), ('wrong', 'Not what I ordered', true), ('size', 'Does not fit', false), ('mind', 'Changed my mind', false);
INSERT INTO return_requests (order_id, reason, outcome) SELECT n * 41, (ARRAY['damaged', 'wrong', 'size', 'mind'])[1 + n % 4], (ARRAY['replaced', 'withdrawn', 'exchanged'])[1 + n % 3] FROM generate_series(1, 110) n;
INSERT INTO support_tickets (customer_id, subject, state)
SELECT 1 + n * 29 % 3000, (ARRAY['Where is my parcel?', 'Voucher not accepted', 'Change of address', 'Copy of my receipt', 'Part missing'])[1 + n % 5], CASE WHEN n > 285 THEN 'open' ELSE 'solved' END FROM generate_series(1, 300) n;
INSERT INTO help_articles VALUES ('returns', 'Sending something back', 48211), ('plus', 'What Plus includes', 20140), ('points', 'Points and vouchers', 9377), ('selling', 'Opening a shop', 5120);
INSERT INTO promo_codes VALUES ('WELCOME10', 10, 2500, true), ('GARDEN15', 15, 6000, false), ('COMEBACK', 5, 0, true);
INSERT INTO fraud_rules VALUES ('cards_per_day', 4, 'review'), ('basket_cents', 250000, 'review'), ('failed_logins', 10, 'block');
INSERT INTO kyc_checks SELECT id, document, CASE WHEN id IN (391, 394) THEN 'expired' ELSE 'passed' END FROM sellers, unnest(ARRAY['trade_register', 'owner_id']) document;
INSERT INTO ad_slots VALUES ('home', 1, 90), ('home', 2, 60), ('category', 1, 35), ('category', 5, 20), ('product', 1, 12);
INSERT INTO feature_flags VALUES ('one_page_checkout', 100, 'Shop'), ('pickup_points', 20, 'Logistics'), ('seller_chat', 0, 'Sellers');
INSERT INTO legacy_events SELECT 1 + n % 90, (ARRAY['login', 'listing_added', 'listing_ended'])[1 + n % 3], current_date - 500 - n % 300 FROM generate_series(1, 1200) n;

INSERT INTO tracking_events (shipment_id, token, code, depot, detail, seen_at, notified_at)
SELECT 1 + n / 8, 'edi-' || 5000000 + n, (ARRAY['collected', 'in_transit', 'at_depot', 'out_for_delivery'])[1 + n / 2 % 4], (ARRAY['Bremen', 'Kassel', 'Leipzig', 'Lille', 'Lyon', 'Tilburg', 'Zwolle'])[1 + n % 7],
       'Scanned at gate ' || 1 + n % 40 || ', loaded on route ' || 100 + n % 800, now() - interval '1 day' - (2000 - n) * interval '2 min', now() - interval '1 day' FROM generate_series(1, 2000) n;
INSERT INTO consumer_offsets VALUES ('notifier', 2000), ('proofs', 2000), ('billing', 2000);

INSERT INTO consent_events (token, customer_id, subscribed, at) SELECT 'signup-' || id, id, id % 5 < 3, now() - interval '300 days' + id * interval '1 h' FROM customers ORDER BY id;
INSERT INTO consent_events (token, customer_id, subscribed, at) SELECT 'web-' || 100000 + id, id, id % 5 >= 3, now() - interval '40 days' + id * interval '10 min' FROM customers WHERE id % 7 = 0 ORDER BY id;
INSERT INTO crm_contacts SELECT id, CASE WHEN id % 11 = 0 THEN id % 5 >= 3 ELSE id % 5 < 3 OR id % 13 = 0 END,
    now() - CASE WHEN id % 8 = 0 THEN interval '9 days' ELSE interval '90 days' END + id * interval '1 min', id % 13 <> 0, now() - interval '6 h' FROM customers WHERE id % 2 = 0;
INSERT INTO marketing_consents SELECT DISTINCT ON (customer_id) * FROM (
    SELECT customer_id, subscribed, at FROM consent_events UNION ALL SELECT customer_id, opted_in, decided_at FROM crm_contacts WHERE confirmed OR NOT opted_in) d ORDER BY customer_id, at DESC;
INSERT INTO mail_suppressions SELECT CASE WHEN id % 4 = 0 THEN upper(left(email, 1)) || substr(email, 2) ELSE email END, (ARRAY['complaint', 'hard_bounce'])[1 + id % 2] FROM customers WHERE id % 37 = 0;
INSERT INTO campaigns (id, subject, country, state) VALUES (40, 'Nouveau: points relais', 'FR', 'released'), (41, 'Die Woche der Leuchten', 'DE', 'scheduled'), (42, 'Alles voor je balkon', 'NL', 'scheduled'), (43, 'Cuisine: nos favoris', 'FR', 'scheduled');
INSERT INTO mail_outbox (campaign_id, customer_id, state) SELECT 40, id, 'sent' FROM customers JOIN marketing_consents ON customer_id = id WHERE country = 'FR' AND subscribed AND id % 37 <> 0 ORDER BY id;

INSERT INTO billing_calendar VALUES (current_date - 3);
INSERT INTO memberships SELECT n, 1 + n * 7 % 3000, (ARRAY[499, 499, 899, 1299])[1 + n / 30 % 4], current_date - 2 + n % 30 FROM generate_series(1, 1500) n;
INSERT INTO mandates SELECT 'md_' || left(md5('mandate' || id), 12), id, CASE WHEN id / 30 % 3 = 0 THEN 'debit' ELSE 'card' END, true FROM memberships;
INSERT INTO dues (membership_id, period, amount_cents, state) SELECT id, renews_on - 30, fee_cents, 'collected' FROM memberships ORDER BY renews_on, id;
INSERT INTO dues_receipts SELECT d.id, CASE WHEN membership_id % 30 < 3 AND membership_id / 30 % 10 = 9 THEN 'console' ELSE method END, amount_cents FROM dues d JOIN mandates USING (membership_id);

INSERT INTO tax_calendar VALUES (current_date - 2);
INSERT INTO vat_rates VALUES ('DE', '2021-01-01', 1900), ('FR', '2014-01-01', 2000), ('NL', '2012-10-01', 2100), ('AT', '1984-01-01', 2000), ('ES', '2012-09-01', 2100), ('IT', '2013-10-01', 2200),
    ('FR', current_date - 1, 2100), ('NL', current_date + 30, 2300);
INSERT INTO vat_registrations SELECT id, current_date - 700 + id, CASE id % 15 WHEN 0 THEN current_date - 45 WHEN 3 THEN current_date - 2 WHEN 6 THEN current_date - 1 END, country || 810000000 + id * 7919 FROM sellers WHERE id % 3 = 0;
INSERT INTO vat_registrations SELECT id, current_date - 1, NULL, country || 820000000 + id * 7919 FROM sellers WHERE id % 30 = 0 OR id % 21 = 1;
INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents)
SELECT 'web-' || 500000 + n, s.id, country, day, net, CASE
    WHEN country <> 'DE' AND EXISTS (SELECT FROM vat_registrations WHERE seller_id = s.id AND day BETWEEN valid_from AND coalesce(valid_until, day)) THEN 0
    ELSE round(net * (SELECT rate_bp FROM vat_rates r WHERE r.country = s.country AND valid_from <= day ORDER BY valid_from DESC LIMIT 1) / 10000.0) END
FROM (SELECT n, current_date - 22 + n / 60 AS day, 380 + n * 83 % 1400 AS net FROM generate_series(0, 1199) n) g JOIN sellers s ON s.id = 1 + n * 19 % 400 ORDER BY n;
INSERT INTO vat_returns SELECT supplied_on, country, sum(vat_cents) FROM label_invoices GROUP BY 1, 2;

ALTER TABLE tracking_events ADD PRIMARY KEY (id);
CREATE UNIQUE INDEX tracking_events_token ON tracking_events (token);
CREATE INDEX tracking_events_shipment ON tracking_events (shipment_id);
CREATE INDEX tracking_events_words ON tracking_events USING gin
    ((to_tsvector('english', detail) || to_tsvector('german', detail) || to_tsvector('french', detail) || to_tsvector('dutch', detail))) WITH (fastupdate = off);
CREATE UNIQUE INDEX payments_provider_ref ON payments (provider_ref);
CREATE INDEX ON payments (order_id);
CREATE INDEX ON orders (customer_id, placed_at);
CREATE INDEX orders_unpaid ON orders (id) WHERE status = 'placed';
CREATE INDEX refunds_queued ON refunds (id) WHERE state = 'queued';
CREATE INDEX ON vouchers (customer_id);
CREATE INDEX ON seller_ledger (seller_id, id);
CREATE INDEX ON price_history (product_id, changed_at);
CREATE INDEX ON feed_rows (product_id);
CREATE INDEX ON reviews (product_id);
CREATE INDEX ON notifications (event_id);
CREATE INDEX ON product_ranks (category_id, score DESC, product_id);
CREATE INDEX account_changes_untested ON account_changes (seller_id) WHERE tested_at IS NULL;
CREATE INDEX mail_outbox_queued ON mail_outbox (campaign_id) WHERE state = 'queued';
CREATE UNIQUE INDEX mandates_current ON mandates (membership_id) WHERE is_current;
CREATE INDEX dues_open ON dues (id) WHERE state = 'due';
CREATE INDEX ON label_invoices (supplied_on);
CREATE INDEX ON invoice_corrections (invoice_id);
CREATE VIEW parcel_timeline AS SELECT id, shipment_id, code, depot, seen_at FROM tracking_events;

CREATE FUNCTION apply_ledger_entry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN UPDATE seller_balances SET balance_cents = balance_cents + NEW.amount_cents WHERE seller_id = NEW.seller_id; RETURN NULL; END $$;
CREATE TRIGGER ledger_balance AFTER INSERT ON seller_ledger FOR EACH ROW EXECUTE FUNCTION apply_ledger_entry();
CREATE FUNCTION post_listing_fee() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents) VALUES (NEW.seller_id, NEW.order_id, 'listing_fee', -35); RETURN NULL; END $$;
CREATE TRIGGER ledger_listing_fee AFTER INSERT ON seller_ledger FOR EACH ROW WHEN (NEW.kind = 'sale') EXECUTE FUNCTION post_listing_fee();
ALTER TABLE seller_ledger DISABLE TRIGGER ledger_listing_fee;
CREATE FUNCTION apply_movement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN UPDATE stock SET on_hand = on_hand + NEW.change WHERE product_id = NEW.product_id; RETURN NULL; END $$;
CREATE TRIGGER movement_stock AFTER INSERT ON stock_movements FOR EACH ROW EXECUTE FUNCTION apply_movement();

CREATE FUNCTION place_order(request text, buyer int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE made bigint;
BEGIN
    INSERT INTO orders (token, customer_id, status, total_cents)
    SELECT request, buyer, 'placed', sum(quantity * unit_cents) FROM cart_items WHERE customer_id = buyer RETURNING id INTO made;
    WITH taken AS (DELETE FROM cart_items WHERE customer_id = buyer RETURNING *)
    INSERT INTO order_items SELECT made, product_id, (SELECT seller_id FROM products WHERE id = product_id), quantity, unit_cents, added_at FROM taken;
    INSERT INTO stock_movements (product_id, change, kind) SELECT product_id, -quantity, 'sale' FROM order_items WHERE order_id = made ORDER BY 1;
    RETURN made;
END $$;
CREATE FUNCTION record_payment(paid bigint, reference text, cents int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO payments (order_id, provider_ref, amount_cents) VALUES (paid, reference, cents) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN RETURN; END IF;
    IF reference <> (SELECT (array_agg(provider_ref ORDER BY id))[1] FROM payments WHERE order_id = paid) THEN
        INSERT INTO refunds (order_id, provider_ref, amount_cents) VALUES (paid, reference, cents);
        RETURN;
    END IF;
    UPDATE orders SET status = 'paid' WHERE id = paid;
    INSERT INTO seller_ledger (seller_id, order_id, kind, amount_cents)
    SELECT seller_id, paid, 'sale', sum(quantity * unit_cents) FROM order_items WHERE order_id = paid GROUP BY 1 ORDER BY 1;
    UPDATE customers SET points = points + cents / 100 WHERE id = (SELECT customer_id FROM orders WHERE id = paid);
END $$;
CREATE PROCEDURE issue_vouchers() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO vouchers (customer_id) SELECT id FROM customers, generate_series(1, points / 200) WHERE points >= 200 ORDER BY id;
    UPDATE customers SET points = points % 200 WHERE points >= 200;
END $$;
CREATE FUNCTION load_feed(request text, listed int[], cents int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE batch bigint; accepted boolean := cents >= 2000;
BEGIN
    IF accepted THEN UPDATE products SET price_cents = cents WHERE id = ANY (listed); END IF;
    INSERT INTO feed_batches (token, state) VALUES (request, CASE WHEN accepted THEN 'applied' ELSE 'rejected' END) RETURNING id INTO batch;
    INSERT INTO feed_rows SELECT batch, unnest(listed), cents;
END $$;
CREATE FUNCTION record_scan(request text, shipment int, what text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE made int;
BEGIN
    INSERT INTO tracking_events (shipment_id, token, code, depot, detail)
    VALUES (shipment, request, what, (ARRAY['Kassel', 'Lille', 'Tilburg'])[1 + shipment % 3], 'webhook') RETURNING id INTO made;
    RETURN made;
END $$;
CREATE FUNCTION send_notifications() RETURNS void LANGUAGE plpgsql AS $$
DECLARE seen bigint := (SELECT position FROM consumer_offsets WHERE consumer = 'notifier');
BEGIN
    WITH fresh AS (UPDATE tracking_events SET notified_at = now() WHERE id = ANY (ARRAY(SELECT id FROM tracking_events WHERE id > seen ORDER BY id LIMIT 5000)) RETURNING id, code),
         told AS (INSERT INTO notifications (event_id, body) SELECT id, 'Your parcel: ' || code FROM fresh RETURNING event_id)
    UPDATE consumer_offsets SET position = coalesce((SELECT max(event_id) FROM told), position) WHERE consumer = 'notifier';
END $$;
CREATE PROCEDURE file_delivery_proofs() LANGUAGE plpgsql AS $$
DECLARE seen int := (SELECT position FROM consumer_offsets WHERE consumer = 'proofs'); newest int := (SELECT max(id) FROM tracking_events);
BEGIN
    INSERT INTO delivery_proofs SELECT id, shipment_id, seen_at FROM tracking_events WHERE id > seen AND id <= newest AND code = 'delivered';
    UPDATE consumer_offsets SET position = newest WHERE consumer = 'proofs';
END $$;
CREATE PROCEDURE bill_carriers() LANGUAGE plpgsql AS $$
DECLARE seen bigint := (SELECT position FROM consumer_offsets WHERE consumer = 'billing'); newest bigint := (SELECT max(id) FROM tracking_events);
BEGIN
    INSERT INTO carrier_billing_scans SELECT * FROM tracking_events WHERE id > seen AND id <= newest AND code = 'sorted';
    UPDATE consumer_offsets SET position = newest WHERE consumer = 'billing';
END $$;
CREATE PROCEDURE rebuild_ranks() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
BEGIN
    UPDATE product_ranks k SET score = r.stars FROM (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r
    WHERE r.product_id = k.product_id AND k.score <> r.stars;
END $$;
CREATE PROCEDURE pay_sellers() LANGUAGE sql AS $$
    INSERT INTO seller_ledger (seller_id, kind, amount_cents) SELECT seller_id, 'payout', -balance_cents FROM seller_balances
    WHERE balance_cents > 0 AND seller_id % 7 = 0 AND seller_id NOT IN (SELECT seller_id FROM payout_holds)
$$;
CREATE FUNCTION change_payout_account(request text, seller int, what text, value text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE accepted boolean := what = 'holder' OR value ~ '^DE[0-9]{20}$';
BEGIN
    IF what = 'holder' THEN
        UPDATE payout_accounts SET holder = value WHERE seller_id = seller;
    ELSIF accepted THEN
        UPDATE payout_accounts SET iban = value WHERE seller_id = seller;
        DELETE FROM payout_holds WHERE seller_id = seller AND reason = 'account_unknown';
    END IF;
    INSERT INTO account_changes (token, seller_id, field, outcome) VALUES (request, seller, what, CASE WHEN accepted THEN 'applied' ELSE 'refused' END);
END $$;
CREATE FUNCTION set_consent(request text, customer int, wanted boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO consent_events (token, customer_id, subscribed) VALUES (request, customer, wanted);
    UPDATE marketing_consents SET subscribed = wanted, decided_at = clock_timestamp() WHERE customer_id = customer;
    UPDATE mail_outbox SET state = 'cancelled' WHERE customer_id = customer AND state = 'queued' AND NOT wanted;
END $$;
CREATE PROCEDURE sync_crm() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE marketing_consents m SET subscribed = c.opted_in, decided_at = c.decided_at FROM crm_contacts c
    WHERE c.customer_id = m.customer_id AND c.decided_at > m.decided_at AND (c.confirmed OR NOT c.opted_in);
END $$;
CREATE PROCEDURE queue_campaign() LANGUAGE plpgsql AS $$
DECLARE next_one campaigns;
BEGIN
    SELECT * INTO next_one FROM campaigns WHERE state = 'scheduled' ORDER BY id LIMIT 1;
    INSERT INTO mail_outbox (campaign_id, customer_id)
    SELECT next_one.id, c.id FROM customers c JOIN marketing_consents m ON m.customer_id = c.id
    WHERE c.country = next_one.country AND m.subscribed AND lower(c.email) NOT IN (SELECT lower(email) FROM mail_suppressions) ORDER BY c.id;
    UPDATE campaigns SET state = 'released' WHERE id = next_one.id;
END $$;
CREATE PROCEDURE raise_dues() LANGUAGE plpgsql AS $$
DECLARE day date;
BEGIN
    UPDATE billing_calendar SET today = today + 1 RETURNING today INTO day;
    WITH renewed AS (UPDATE memberships SET renews_on = renews_on + 30 WHERE renews_on <= day AND ended_on IS NULL RETURNING id, renews_on - 30 AS period, fee_cents)
    INSERT INTO dues (membership_id, period, amount_cents) SELECT * FROM renewed ORDER BY id;
END $$;
CREATE FUNCTION issue_label_invoice(request text, seller int, net int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE day date := (SELECT today FROM tax_calendar); land char(2) := (SELECT country FROM sellers WHERE id = seller); rate int := 0;
BEGIN
    IF land = 'DE' OR NOT EXISTS (SELECT FROM vat_registrations WHERE seller_id = seller AND day BETWEEN valid_from AND coalesce(valid_until, day)) THEN
        SELECT rate_bp INTO rate FROM vat_rates WHERE country = land AND valid_from <= day ORDER BY valid_from DESC LIMIT 1;
    END IF;
    INSERT INTO label_invoices (token, seller_id, country, supplied_on, net_cents, vat_cents) VALUES (request, seller, land, day, net, round(net * rate / 10000.0));
END $$;
CREATE FUNCTION close_tax_day() RETURNS SETOF vat_returns LANGUAGE plpgsql AS $$
DECLARE closing date;
BEGIN
    UPDATE tax_calendar SET today = today + 1 RETURNING today - 1 INTO closing;
    RETURN QUERY INSERT INTO vat_returns SELECT closing, country, sum(vat_cents) FROM (
        SELECT country, vat_cents FROM label_invoices WHERE supplied_on = closing
        UNION ALL SELECT i.country, c.vat_cents FROM invoice_corrections c JOIN label_invoices i ON i.id = c.invoice_id WHERE c.booked_on = closing) booked
    GROUP BY country RETURNING *;
END $$;

GRANT SELECT ON product_ranks TO partner;
GRANT INSERT ON partner_exports TO partner;
GRANT USAGE ON SEQUENCE partner_exports_id_seq TO partner;
SELECT pg_stat_force_next_flush();
VACUUM ANALYZE;
