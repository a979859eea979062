-- Customers and premises

CREATE TABLE business_clock (only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row), today date NOT NULL);
INSERT INTO business_clock (today) VALUES ('2025-10-28');
CREATE FUNCTION today() RETURNS date LANGUAGE sql STABLE AS $$ SELECT today FROM business_clock $$;

CREATE TABLE regions (code char(2) PRIMARY KEY, name text NOT NULL, network text NOT NULL);
CREATE TABLE customers (id int PRIMARY KEY, reference text NOT NULL UNIQUE, email text NOT NULL, paperless boolean NOT NULL, joined_on date NOT NULL);
CREATE TABLE supply_points (id int PRIMARY KEY, mpan bigint NOT NULL UNIQUE, region char(2) NOT NULL REFERENCES regions, address text NOT NULL);
CREATE TABLE occupancies (
    customer_id int NOT NULL REFERENCES customers, supply_point_id int NOT NULL REFERENCES supply_points, moved_in date NOT NULL, moved_out date,
    PRIMARY KEY (customer_id, supply_point_id));
CREATE INDEX ON occupancies (supply_point_id);
CREATE TABLE meter_models (id int PRIMARY KEY, name text NOT NULL, is_smart boolean NOT NULL, certified_years int NOT NULL);
CREATE TABLE meters (id int PRIMARY KEY, supply_point_id int NOT NULL UNIQUE REFERENCES supply_points, serial text NOT NULL, model_id int NOT NULL REFERENCES meter_models, fitted_on date NOT NULL);
CREATE TABLE register_reads (id bigserial PRIMARY KEY, token text UNIQUE, meter_id int NOT NULL REFERENCES meters, read_on date NOT NULL, kwh int NOT NULL, source text NOT NULL);
CREATE INDEX ON register_reads (meter_id, id);
CREATE TABLE read_reminders (meter_id int PRIMARY KEY, remind_on date NOT NULL);

INSERT INTO regions VALUES ('_A', 'Eastern', 'Fenland Networks'), ('_B', 'East Midlands', 'Trent Distribution'), ('_C', 'London', 'Capital Wires'), ('_F', 'North East', 'Tyne Grid');
INSERT INTO customers SELECT n, 'A-' || (4100000 + n * 37), 'home' || (n * 7919 % 100003) || (ARRAY['@example.com', '@example.org', '@example.net'])[1 + n % 3], n % 5 > 0, date '2019-01-07' + n * 13 % 1400
FROM generate_series(1, 4000) n;
INSERT INTO supply_points SELECT n, 1000023400000 + n * 911, (ARRAY['_A', '_B', '_C', '_F'])[1 + n % 4],
    (1 + n * 7 % 140) || ' ' || (ARRAY['Mill', 'Station', 'Orchard', 'Quarry', 'Chapel', 'Harbour', 'Meadow'])[1 + n % 7] || (ARRAY[' Road', ' Lane', ' Close', ' Street', ' Rise'])[1 + n % 5]
FROM generate_series(1, 4000) n;
INSERT INTO occupancies SELECT id, id, joined_on + 200, NULL FROM customers;
INSERT INTO occupancies SELECT id, id - 3000, joined_on, joined_on + 200 FROM customers WHERE id BETWEEN 3601 AND 3900;
INSERT INTO meter_models VALUES (1, 'Dial, single rate', false, 20), (2, 'Digital, two rates', false, 20), (3, 'SMETS1', true, 10), (4, 'SMETS2', true, 15);
INSERT INTO meters SELECT n, n, (14 + n % 10) || 'L' || (3000000 + n * 263), 1 + n % 4, date '2014-03-03' + n * 31 % 3600 FROM generate_series(1, 4000) n;
INSERT INTO register_reads (meter_id, read_on, kwh, source)
SELECT n, date '2025-04-01' + q * 91 + n % 20, 4000 + n * 53 % 30000 + q * (600 + n % 400), (ARRAY['customer', 'smart', 'estimate'])[1 + (n + q) % 3] FROM generate_series(0, 1) q, generate_series(1, 4000) n;
INSERT INTO read_reminders SELECT n, date '2025-03-01' + n % 28 FROM generate_series(4, 1200, 4) n;

CREATE FUNCTION push_reminder() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO read_reminders VALUES (NEW.meter_id, NEW.read_on + 30) ON CONFLICT (meter_id) DO UPDATE SET remind_on = excluded.remind_on;
    RETURN NULL;
END $$;
CREATE TRIGGER read_pushes_reminder AFTER INSERT ON register_reads FOR EACH ROW EXECUTE FUNCTION push_reminder();
ALTER TABLE register_reads DISABLE TRIGGER read_pushes_reminder;

-- Half-hourly metering, settlement and saver sessions

CREATE TABLE hh_meters (id int PRIMARY KEY, customer_id int NOT NULL UNIQUE REFERENCES customers, region char(2) NOT NULL REFERENCES regions);
CREATE TABLE hh_deliveries (
    id bigserial PRIMARY KEY, token text NOT NULL UNIQUE, meter_id int NOT NULL REFERENCES hh_meters, day date NOT NULL,
    quality char(1) NOT NULL CHECK (quality IN ('E', 'A')), wh int[] NOT NULL);
CREATE TABLE interval_reads (meter_id int NOT NULL, starts_at timestamptz NOT NULL, wh int NOT NULL, quality char(1) NOT NULL, PRIMARY KEY (meter_id, starts_at)) PARTITION BY RANGE (starts_at);
CREATE TABLE interval_reads_w43 PARTITION OF interval_reads FOR VALUES FROM ('2025-10-19 23:00+00') TO ('2025-10-27 00:00+00');
CREATE TABLE interval_reads_w44 PARTITION OF interval_reads FOR VALUES FROM ('2025-10-27 00:00+00') TO ('2025-11-03 00:00+00');
CREATE TABLE interval_reads_w45 PARTITION OF interval_reads FOR VALUES FROM ('2025-11-03 00:00+00') TO ('2025-11-10 00:00+00');
CREATE TABLE read_overrides (meter_id int REFERENCES hh_meters, day date, period int, wh int NOT NULL, reason text NOT NULL, PRIMARY KEY (meter_id, day, period));
CREATE TABLE stale_usage (meter_id int, day date, PRIMARY KEY (meter_id, day));
CREATE TABLE daily_usage (meter_id int, day date, wh int NOT NULL, PRIMARY KEY (meter_id, day));
CREATE TABLE settlement_returns (region char(2), day date, version int, wh bigint NOT NULL, PRIMARY KEY (region, day, version));
CREATE TABLE saver_sessions (id int PRIMARY KEY, starts_at timestamptz NOT NULL, ends_at timestamptz NOT NULL, pence_per_kwh int NOT NULL);
CREATE TABLE saver_entries (session_id int REFERENCES saver_sessions, meter_id int REFERENCES hh_meters, baseline_wh int NOT NULL, PRIMARY KEY (session_id, meter_id));
CREATE TABLE saver_rewards (
    id bigserial PRIMARY KEY, session_id int NOT NULL, meter_id int NOT NULL, kind text NOT NULL CHECK (kind IN ('award', 'top_up')), pence int NOT NULL,
    FOREIGN KEY (session_id, meter_id) REFERENCES saver_entries);
CREATE INDEX ON saver_rewards (session_id, meter_id);
CREATE TABLE goodwill_payments (id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, pence int NOT NULL, about text NOT NULL, state text NOT NULL CHECK (state IN ('paid', 'refused')));

CREATE FUNCTION periods_in(day date) RETURNS int LANGUAGE sql STABLE AS $$
    SELECT (extract(epoch FROM ((day + 1)::timestamp AT TIME ZONE 'Europe/London') - (day::timestamp AT TIME ZONE 'Europe/London')) / 1800)::int
$$;
CREATE FUNCTION period_start(day date, period int) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT (day::timestamp AT TIME ZONE 'Europe/London') + (period - 1) * interval '30 minutes'
$$;
CREATE FUNCTION deliver_profile(p_token text, p_meter int, p_day date, p_quality text, p_wh int[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO hh_deliveries (token, meter_id, day, quality, wh) VALUES (p_token, p_meter, p_day, p_quality, p_wh);
    INSERT INTO interval_reads AS r SELECT p_meter, period_start(p_day, n::int), v, p_quality FROM unnest(p_wh) WITH ORDINALITY AS u (v, n)
    ON CONFLICT (meter_id, starts_at) DO UPDATE SET wh = excluded.wh, quality = excluded.quality WHERE strpos('EAM', excluded.quality) >= strpos('EAM', r.quality);
    INSERT INTO stale_usage VALUES (p_meter, p_day) ON CONFLICT DO NOTHING;
END $$;
CREATE FUNCTION override_read(p_meter int, p_day date, p_period int, p_wh int, p_reason text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO read_overrides VALUES (p_meter, p_day, p_period, p_wh, p_reason);
    UPDATE interval_reads SET wh = p_wh, quality = 'M' WHERE meter_id = p_meter AND starts_at = period_start(p_day, p_period);
    INSERT INTO stale_usage VALUES (p_meter, p_day) ON CONFLICT DO NOTHING;
END $$;
CREATE PROCEDURE refresh_usage() LANGUAGE sql AS $$
    WITH taken AS (DELETE FROM stale_usage RETURNING meter_id, day)
    INSERT INTO daily_usage
    SELECT t.meter_id, t.day, (SELECT sum(r.wh) FROM interval_reads r WHERE r.meter_id = t.meter_id AND r.starts_at >= period_start(t.day, 1) AND r.starts_at < period_start(t.day + 1, 1))
    FROM taken t
    ON CONFLICT (meter_id, day) DO UPDATE SET wh = excluded.wh
$$;
CREATE FUNCTION file_returns() RETURNS SETOF settlement_returns LANGUAGE sql AS $$
    INSERT INTO settlement_returns
    SELECT u.region, u.day, coalesce(l.version, 0) + 1, u.wh
    FROM (SELECT m.region, d.day, sum(d.wh) AS wh FROM daily_usage d JOIN hh_meters m ON m.id = d.meter_id GROUP BY 1, 2) u
    LEFT JOIN (SELECT DISTINCT ON (region, day) * FROM settlement_returns ORDER BY region, day, version DESC) l USING (region, day)
    WHERE l.wh IS DISTINCT FROM u.wh
    RETURNING *
$$;
CREATE PROCEDURE award_savers() LANGUAGE sql AS $$
    INSERT INTO saver_rewards (session_id, meter_id, kind, pence)
    SELECT s.id, e.meter_id, 'award', greatest(0, e.baseline_wh - sum(r.wh)) * s.pence_per_kwh / 1000
    FROM saver_sessions s JOIN saver_entries e ON e.session_id = s.id
    JOIN interval_reads r ON r.meter_id = e.meter_id AND r.starts_at >= s.starts_at AND r.starts_at < s.ends_at
    WHERE NOT EXISTS (SELECT FROM saver_rewards w WHERE w.session_id = s.id AND w.meter_id = e.meter_id AND w.kind = 'award')
    GROUP BY s.id, e.meter_id, e.baseline_wh HAVING bool_and(r.quality <> 'E') ORDER BY 1, 2
$$;

INSERT INTO hh_meters SELECT n, 1000 + n * 7, (ARRAY['_A', '_B', '_C', '_F'])[1 + (1000 + n * 7) % 4] FROM generate_series(1, 80) n;
SELECT count(deliver_profile('dcc-' || to_char(day, 'MMDD') || '-' || m, m, day, CASE WHEN day >= '2025-10-26' THEN 'E' ELSE 'A' END,
    ARRAY(SELECT 70 + (m * 31 + p * p * 7 + d * 53) % 190 + CASE WHEN p BETWEEN 33 AND 42 THEN 240 ELSE 0 END FROM generate_series(1, periods_in(day)) p)))
FROM (SELECT d, date '2025-10-22' + d AS day FROM generate_series(0, 5) d) days, generate_series(1, 80) m;
SELECT count(override_read(m, '2025-10-23', 10 + m % 30, 120 + m, 'spike after a power cut')) FROM generate_series(5, 80, 15) m;
INSERT INTO saver_sessions VALUES (11, '2025-10-22 17:00+01', '2025-10-22 18:00+01', 250), (12, '2025-10-26 17:00+00', '2025-10-26 18:00+00', 400);
INSERT INTO saver_entries SELECT s, m, 900 + (m * 47 + s * 11) % 500 FROM generate_series(11, 12) s, generate_series(31, 80) m;
INSERT INTO goodwill_payments (customer_id, pence, about, state)
SELECT 11 + n * 61, 500 + n % 6 * 500, (ARRAY['missed appointment', 'long wait on the phone', 'late final bill'])[1 + n % 3], CASE WHEN n % 9 = 0 THEN 'refused' ELSE 'paid' END FROM generate_series(1, 60) n;
ANALYZE interval_reads;
CALL refresh_usage();
SELECT count(*) FROM file_returns();
CALL award_savers();

-- Tariffs and bills

CREATE TABLE tariffs (id int PRIMARY KEY, name text NOT NULL, fixed_days int, on_sale boolean NOT NULL);
CREATE TABLE tariff_rates (tariff_id int REFERENCES tariffs, valid_from date, valid_to date, unit_pence numeric(6, 3) NOT NULL, standing_pence numeric(6, 3) NOT NULL, PRIMARY KEY (tariff_id, valid_from));
CREATE TABLE agreements (
    id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, tariff_id int NOT NULL REFERENCES tariffs,
    valid_from date NOT NULL, valid_to date CHECK (valid_to > valid_from), fixed_until date);
CREATE INDEX ON agreements (customer_id, valid_from);
CREATE UNIQUE INDEX agreements_one_open ON agreements (customer_id) WHERE valid_to IS NULL;
CREATE TABLE tariff_changes (id bigserial PRIMARY KEY, token text NOT NULL UNIQUE, customer_id int NOT NULL, tariff_id int NOT NULL, starts_on date NOT NULL);
CREATE TABLE agreement_corrections (id serial PRIMARY KEY, agreement_id bigint NOT NULL, tariff_id int NOT NULL, fixed_until date, reason text NOT NULL, made_on date NOT NULL);
CREATE TABLE renewal_notices (id serial PRIMARY KEY, agreement_id bigint NOT NULL, sent_on date NOT NULL, channel text NOT NULL, outcome text NOT NULL CHECK (outcome IN ('delivered', 'bounced')));
CREATE TABLE billing_periods (id serial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, starts_on date NOT NULL, ends_before date NOT NULL, kwh int NOT NULL);
CREATE TABLE bills (id bigserial PRIMARY KEY, period_id int NOT NULL UNIQUE REFERENCES billing_periods, customer_id int NOT NULL, pence int NOT NULL, issued_on date NOT NULL);
CREATE INDEX ON bills (customer_id);
CREATE TABLE bill_adjustments (id bigserial PRIMARY KEY, bill_id bigint NOT NULL REFERENCES bills, kind text NOT NULL CHECK (kind IN ('correction', 'goodwill')), pence int NOT NULL, note text);
CREATE INDEX ON bill_adjustments (bill_id);
CREATE TABLE instalment_reviews (bill_id bigint PRIMARY KEY REFERENCES bills, monthly_pence int NOT NULL, state text NOT NULL CHECK (state IN ('proposed', 'accepted', 'withdrawn')), accepted_on date);

CREATE FUNCTION price_period(p billing_periods) RETURNS int LANGUAGE sql STABLE AS $$
    SELECT round(sum(days * (p.kwh * unit_pence / (p.ends_before - p.starts_on) + standing_pence)))::int
    FROM (SELECT least(a.valid_to, r.valid_to, p.ends_before) - greatest(a.valid_from, r.valid_from, p.starts_on) AS days, r.unit_pence, r.standing_pence
          FROM agreements a JOIN tariff_rates r USING (tariff_id) WHERE a.customer_id = p.customer_id) spans
    WHERE days > 0
$$;
CREATE FUNCTION change_tariff(p_token text, p_customer int, p_tariff int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE tomorrow date := today() + 1;
BEGIN
    DELETE FROM agreements WHERE customer_id = p_customer AND valid_from >= tomorrow;
    UPDATE agreements SET valid_to = tomorrow WHERE customer_id = p_customer AND (valid_to IS NULL OR valid_to > tomorrow);
    INSERT INTO agreements (customer_id, tariff_id, valid_from, fixed_until) SELECT p_customer, id, tomorrow, tomorrow + fixed_days - 1 FROM tariffs WHERE id = p_tariff;
    INSERT INTO tariff_changes (token, customer_id, tariff_id, starts_on) VALUES (p_token, p_customer, p_tariff, tomorrow);
END $$;
CREATE PROCEDURE issue_bills() LANGUAGE sql AS $$
    WITH issued AS (
        INSERT INTO bills (period_id, customer_id, pence, issued_on)
        SELECT p.id, p.customer_id, price_period(p), today() FROM billing_periods p WHERE NOT EXISTS (SELECT FROM bills b WHERE b.period_id = p.id) ORDER BY p.id
        RETURNING id, pence)
    INSERT INTO instalment_reviews (bill_id, monthly_pence, state) SELECT id, (pence / 100 + 1) * 100, 'proposed' FROM issued WHERE pence >= 11000
$$;

INSERT INTO tariffs VALUES (1, 'Standard Variable', NULL, true), (2, 'Night Owl', NULL, true), (3, 'Green Tracker', NULL, true),
    (4, 'Online Fix 2024', 365, false), (5, 'Peace of Mind Fix 2024', 365, false), (6, 'Autumn Fix 2025', 365, true);
INSERT INTO tariff_rates VALUES (1, '2019-01-01', '2025-07-01', 27.030, 53.800), (1, '2025-07-01', '2025-10-01', 25.730, 51.370), (1, '2025-10-01', NULL, 26.350, 53.680),
    (2, '2019-01-01', '2025-10-01', 24.110, 55.000), (2, '2025-10-01', NULL, 24.900, 56.200), (3, '2019-01-01', '2025-10-01', 26.400, 49.000), (3, '2025-10-01', NULL, 27.150, 49.000),
    (4, '2023-01-01', NULL, 22.360, 48.500), (5, '2023-01-01', NULL, 27.400, 42.000), (6, '2025-09-01', NULL, 24.750, 52.000);
INSERT INTO agreements (customer_id, tariff_id, valid_from, valid_to, fixed_until)
SELECT n, tariff, starts, ends, CASE WHEN tariff > 3 THEN starts + 364 END
FROM generate_series(1, 3000) n, LATERAL (SELECT date '2024-09-11' + n * 17 % 83 AS renewed) d,
LATERAL (VALUES (CASE WHEN n % 7 = 0 THEN 4 + n % 2 ELSE 1 END, renewed - 365, renewed), ((ARRAY[1, 2, 3, 4, 4, 5])[1 + n % 6], renewed, NULL)) v (tariff, starts, ends)
ORDER BY starts, n;
INSERT INTO renewal_notices (agreement_id, sent_on, channel, outcome)
SELECT a.id, sent_on, channel, outcome FROM agreements a,
LATERAL (VALUES (fixed_until - CASE WHEN customer_id % 11 = 0 THEN 12 ELSE 45 END, 'email', CASE WHEN customer_id % 13 < 2 THEN 'bounced' ELSE 'delivered' END, true),
                (fixed_until - 9, 'post', 'delivered', customer_id % 13 IN (1, 5))) v (sent_on, channel, outcome, is_sent)
WHERE valid_to IS NULL AND tariff_id > 3 AND is_sent AND sent_on <= today() ORDER BY sent_on, a.id;
INSERT INTO agreement_corrections (agreement_id, tariff_id, fixed_until, reason, made_on)
SELECT id, tariff_id, fixed_until, 'keyed wrongly at sign-up', valid_from + 20 FROM agreements WHERE valid_to IS NULL AND customer_id % 173 = 0 AND customer_id < 1500 ORDER BY valid_from;
INSERT INTO billing_periods (customer_id, starts_on, ends_before, kwh) SELECT n, '2025-07-27', '2025-08-27', 140 + n * 29 % 260 FROM generate_series(1, 1500) n;
ANALYZE agreements, tariff_rates;
INSERT INTO bills (period_id, customer_id, pence, issued_on) SELECT id, customer_id, price_period(p), '2025-08-28' FROM billing_periods p ORDER BY id;
INSERT INTO bill_adjustments (bill_id, kind, pence, note) SELECT id, 'goodwill', -500, 'bill sent late' FROM bills WHERE id % 97 = 0;
INSERT INTO instalment_reviews SELECT id, (pence / 100 + 1) * 100, 'accepted', issued_on + 4 FROM bills WHERE pence >= 11000;
INSERT INTO billing_periods (customer_id, starts_on, ends_before, kwh) SELECT n, '2025-09-27', '2025-10-27', 190 + n * 41 % 330 FROM generate_series(1301, 1800) n;

-- Direct debits

CREATE TABLE mandates (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, bacs_ref text NOT NULL UNIQUE, signed_on date NOT NULL, cancelled_at timestamptz);
CREATE TABLE debit_queue (
    id bigserial PRIMARY KEY, reference text NOT NULL UNIQUE, mandate_id int NOT NULL REFERENCES mandates, pence int NOT NULL CHECK (pence > 0),
    withdrawn boolean NOT NULL DEFAULT false, raised_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE TABLE debit_archive (LIKE debit_queue);
CREATE TABLE feed_offsets (consumer text PRIMARY KEY, position bigint NOT NULL);
CREATE TABLE bacs_submissions (
    id bigserial PRIMARY KEY, queue_id bigint, reference text NOT NULL, mandate_id int NOT NULL, pence int NOT NULL,
    channel text NOT NULL CHECK (channel IN ('feed', 'portal')), submitted_at timestamptz NOT NULL DEFAULT clock_timestamp());
CREATE INDEX ON bacs_submissions (mandate_id, id);
CREATE TABLE card_payments (id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, pence int NOT NULL, in_place_of text, state text NOT NULL CHECK (state IN ('captured', 'declined')));

CREATE FUNCTION raise_debit(p_reference text, p_mandate int, p_pence int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
    INSERT INTO debit_queue (reference, mandate_id, pence) SELECT p_reference, id, p_pence FROM mandates WHERE id = p_mandate AND cancelled_at IS NULL;
END $$;
CREATE FUNCTION cancel_mandate(p_mandate int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE seen bigint;
BEGIN
    SELECT position INTO seen FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
    UPDATE mandates SET cancelled_at = clock_timestamp() WHERE id = p_mandate AND cancelled_at IS NULL;
    UPDATE debit_queue SET withdrawn = true WHERE id > seen AND mandate_id = p_mandate;
END $$;
CREATE FUNCTION submit_debits() RETURNS TABLE (reference text, mandate_id int, pence int) LANGUAGE plpgsql AS $$
DECLARE seen bigint; newest bigint;
BEGIN
    SELECT position INTO seen FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
    SELECT max(id) INTO newest FROM debit_queue;
    IF newest > seen THEN
        UPDATE feed_offsets SET position = newest WHERE consumer = 'bacs';
        RETURN QUERY INSERT INTO bacs_submissions AS s (queue_id, reference, mandate_id, pence, channel)
            SELECT q.id, q.reference, q.mandate_id, q.pence, 'feed' FROM debit_queue q WHERE q.id > seen AND q.id <= newest AND NOT q.withdrawn ORDER BY q.id
            RETURNING s.reference, s.mandate_id, s.pence;
    END IF;
END $$;
CREATE PROCEDURE archive_debits() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    WITH moved AS (DELETE FROM debit_queue WHERE id <= (SELECT position FROM feed_offsets WHERE consumer = 'bacs') RETURNING *)
    INSERT INTO debit_archive SELECT * FROM moved;
END $$;

INSERT INTO mandates SELECT n, n, 'NL' || (50210000 + n * 83), date '2022-01-10' + n * 7 % 900, CASE WHEN n % 151 = 0 THEN timestamptz '2025-06-02 10:00+00' END FROM generate_series(1, 2400) n;
INSERT INTO debit_queue (id, reference, mandate_id, pence, raised_at)
SELECT 478000 + n, left(md5('debit' || n), 20), 1 + n * 7 % 2400, 2000 + n * 137 % 16000, timestamptz '2025-10-20 06:00+00' + n * interval '2 minutes'
FROM generate_series(1, 3000) n WHERE (1 + n * 7 % 2400) % 151 > 0;
INSERT INTO bacs_submissions (queue_id, reference, mandate_id, pence, channel, submitted_at) SELECT id, reference, mandate_id, pence, 'feed', raised_at + interval '1 second' FROM debit_queue ORDER BY id;
INSERT INTO feed_offsets VALUES ('bacs', 479500);
CALL archive_debits();
UPDATE feed_offsets SET position = (SELECT setval('debit_queue_id_seq', max(id)) FROM debit_queue);
INSERT INTO card_payments (customer_id, pence, state) SELECT 1 + n * 19 % 4000, 1500 + n * 311 % 20000, CASE WHEN n % 12 = 0 THEN 'declined' ELSE 'captured' END FROM generate_series(1, 400) n;

-- Switches from other suppliers

CREATE TABLE suppliers (code char(4) PRIMARY KEY, name text NOT NULL, trading boolean NOT NULL);
CREATE TABLE registry_messages (id bigserial PRIMARY KEY, message_ref text NOT NULL UNIQUE, line text NOT NULL, loaded boolean NOT NULL DEFAULT false);
CREATE TABLE switch_staging (message_ref text, mpan bigint, read_on date, day_read int, night_read int);
CREATE TABLE opening_reads (message_ref text PRIMARY KEY, mpan bigint NOT NULL, read_on date NOT NULL, day_read int NOT NULL, night_read int NOT NULL);
CREATE TABLE read_disputes (
    message_ref text PRIMARY KEY REFERENCES opening_reads, supplier char(4) NOT NULL REFERENCES suppliers,
    state text NOT NULL CHECK (state IN ('open', 'agreed', 'rejected')), day_read int NOT NULL, night_read int NOT NULL);

CREATE PROCEDURE take_opening_reads() LANGUAGE sql AS $$
    INSERT INTO opening_reads (message_ref, mpan, read_on, day_read, night_read) SELECT message_ref, mpan, read_on, day_read, night_read FROM switch_staging ON CONFLICT DO NOTHING;
    UPDATE registry_messages SET loaded = true WHERE message_ref IN (SELECT message_ref FROM switch_staging);
    DELETE FROM switch_staging;
$$;

INSERT INTO suppliers VALUES ('BRGT', 'Brightside Power', true), ('HRTH', 'Hearth Energy', true), ('KSTL', 'Kestrel Utilities', true), ('PNNY', 'Pennywatt', false);
INSERT INTO opening_reads SELECT left(md5('switch' || n), 20), 1900051200000 + n * 37, date '2025-05-01' + n / 5, 2000 + n * 613 % 58000, 1000 + n * 389 % 39000 FROM generate_series(1, 850) n;
INSERT INTO registry_messages (message_ref, line, loaded) SELECT message_ref, concat_ws(',', message_ref, mpan, to_char(read_on, 'YYYY-MM-DD'), day_read, night_read), true FROM opening_reads ORDER BY mpan;
INSERT INTO read_disputes SELECT message_ref, 'HRTH', (ARRAY['agreed', 'rejected', 'open'])[1 + mpan % 3], day_read + 310, night_read + 95 FROM opening_reads WHERE mpan % 41 = 0;
UPDATE opening_reads o SET day_read = d.day_read, night_read = d.night_read FROM read_disputes d WHERE d.message_ref = o.message_ref AND d.state = 'agreed';

-- Field visits

CREATE TABLE contractors (id int PRIMARY KEY, name text NOT NULL, order_base bigint NOT NULL, fee_pence int NOT NULL);
CREATE TABLE visits (id int PRIMARY KEY, supply_point_id int NOT NULL REFERENCES supply_points, purpose text NOT NULL, booked_for date NOT NULL);
CREATE TABLE visit_events (
    id bigserial PRIMARY KEY, token text, visit_id int NOT NULL, contractor_id int NOT NULL, work_order int NOT NULL CHECK (work_order > 0), kind text NOT NULL, note text NOT NULL)
    WITH (fillfactor = 45);
CREATE TABLE contractor_accruals (event_id bigint PRIMARY KEY, contractor_id int NOT NULL REFERENCES contractors, work_order int NOT NULL, pence int NOT NULL);
CREATE VIEW contractor_timeline WITH (security_barrier) AS SELECT id, visit_id, work_order, kind FROM visit_events WHERE contractor_id = 2;
GRANT SELECT ON contractor_timeline TO contractor_portal;

CREATE PROCEDURE accrue_visit_fees() LANGUAGE sql AS $$
    INSERT INTO contractor_accruals (event_id, contractor_id, work_order, pence)
    SELECT e.id, c.id, e.work_order, c.fee_pence FROM visit_events e JOIN contractors c ON c.id = e.contractor_id
    WHERE e.kind = 'completed' AND e.contractor_id > 1 AND NOT EXISTS (SELECT FROM contractor_accruals a WHERE a.event_id = e.id)
$$;

INSERT INTO contractors VALUES (1, 'Our own crews', 0, 0), (2, 'Ridgeway Metering', 700000000, 4200);
INSERT INTO visits SELECT n, 1 + n * 3 % 4000, (ARRAY['meter exchange', 'smart install', 'safety check', 'accuracy test'])[1 + n % 4], date '2025-06-02' + n / 11 FROM generate_series(1, 1600) n;
INSERT INTO visit_events (visit_id, contractor_id, work_order, kind, note)
SELECT v, CASE WHEN v > 1200 THEN 2 ELSE 1 END, CASE WHEN v > 1200 THEN 700000000 ELSE 0 END + 20000 + v, (ARRAY['on_route', 'on_site', 'completed'])[k],
    (ARRAY['Meter in the porch', 'Key from next door', 'Dog on the premises', 'Cupboard under the stairs', 'Parking at the rear'])[1 + (v + k) % 5] || CASE WHEN v % 211 = 0 THEN ', asbestos board' ELSE '' END
FROM generate_series(1, 1600) v, generate_series(1, 3) k ORDER BY v, k;
CREATE INDEX visit_events_by_visit ON visit_events (visit_id, id);
CREATE INDEX visit_events_by_order ON visit_events (work_order);
CREATE INDEX visit_events_words ON visit_events USING gin (to_tsvector('english', note)) WITH (fastupdate = off);
CREATE INDEX visit_events_to_accrue ON visit_events (id) WHERE kind = 'completed' AND contractor_id > 1;
CALL accrue_visit_fees();

-- The priority register, debt and disconnection

CREATE TABLE need_codes (code text PRIMARY KEY, description text NOT NULL, protects text NOT NULL CHECK (protects IN ('always', 'winter', 'never')));
CREATE TABLE priority_register (
    id bigserial PRIMARY KEY, token text UNIQUE, customer_id int NOT NULL REFERENCES customers, code text NOT NULL REFERENCES need_codes, valid_from date NOT NULL, valid_to date);
CREATE INDEX ON priority_register (customer_id, id);
CREATE TABLE arrears (customer_id int PRIMARY KEY REFERENCES customers, pence int NOT NULL, final_notice_on date);
CREATE TABLE disconnection_orders (
    id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, state text NOT NULL CHECK (state IN ('planned', 'dispatched', 'completed', 'cancelled', 'recalled')),
    planned_on date NOT NULL, dispatched_on date, completed_on date);
CREATE INDEX ON disconnection_orders (customer_id);
CREATE TABLE debt_charges (id bigserial PRIMARY KEY, order_id bigint NOT NULL REFERENCES disconnection_orders, kind text NOT NULL CHECK (kind IN ('warrant_fee', 'refund')), pence int NOT NULL);
CREATE TABLE reconnections (order_id bigint PRIMARY KEY REFERENCES disconnection_orders, note text);
CREATE TABLE standards_payments (order_id bigint PRIMARY KEY REFERENCES disconnection_orders, pence int NOT NULL);

ALTER TABLE priority_register ENABLE ROW LEVEL SECURITY;
CREATE POLICY register_for_staff ON priority_register USING (true);
CREATE POLICY health_is_private ON priority_register AS RESTRICTIVE TO collections USING (code NOT LIKE 'MED%');
GRANT SELECT ON business_clock, need_codes, priority_register, arrears TO collections;
GRANT SELECT, INSERT, UPDATE ON disconnection_orders TO collections;
GRANT INSERT ON debt_charges TO collections;
GRANT USAGE ON SEQUENCE disconnection_orders_id_seq, debt_charges_id_seq TO collections;

CREATE FUNCTION is_protected(p_customer int, p_day date) RETURNS boolean LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT EXISTS (
        SELECT FROM priority_register r JOIN need_codes n USING (code)
        WHERE r.customer_id = p_customer AND daterange(r.valid_from, r.valid_to) @> p_day
          AND (n.protects = 'always' OR n.protects = 'winter' AND extract(month FROM p_day) NOT BETWEEN 4 AND 9))
$$;
CREATE PROCEDURE plan_disconnections() LANGUAGE sql AS $$
    WITH planned AS (
        INSERT INTO disconnection_orders (customer_id, state, planned_on)
        SELECT a.customer_id, 'planned', today() FROM arrears a
        WHERE a.pence >= 50000 AND a.final_notice_on <= today() - 28 AND NOT is_protected(a.customer_id, today())
          AND NOT EXISTS (SELECT FROM disconnection_orders o WHERE o.customer_id = a.customer_id AND o.state IN ('planned', 'dispatched', 'completed'))
        ORDER BY 1 RETURNING id)
    INSERT INTO debt_charges (order_id, kind, pence) SELECT id, 'warrant_fee', 15000 FROM planned
$$;

INSERT INTO need_codes VALUES ('MED_OXYGEN', 'Oxygen concentrator', 'always'), ('MED_DIALYSIS', 'Home dialysis', 'always'), ('MED_FRIDGE', 'Medicine kept cold', 'always'),
    ('MED_SIGHT', 'Needs large print', 'never'), ('PENSION', 'Of pensionable age', 'winter'), ('UNDER_5', 'Child under five', 'winter'), ('LANGUAGE', 'Needs an interpreter', 'never');
INSERT INTO priority_register (customer_id, code, valid_from, valid_to)
SELECT n, code, date '2023-02-01' + n % 500, CASE WHEN n % 11 = 0 THEN date '2025-03-31' WHEN n % 13 = 0 AND code LIKE 'MED%' THEN date '2025-10-26' END
FROM generate_series(2, 3600, 2) n, LATERAL (SELECT (ARRAY['MED_OXYGEN', 'PENSION', 'MED_DIALYSIS', 'LANGUAGE', 'MED_FRIDGE', 'UNDER_5', 'MED_SIGHT'])[1 + n % 7] AS code) c
WHERE n > 3000 OR n % 3 = 0;
INSERT INTO arrears SELECT n, 22000 + n * 7919 % 160000, CASE WHEN n % 9 > 0 THEN date '2025-09-05' + n % 19 END FROM generate_series(3001, 3300) n;
INSERT INTO disconnection_orders (customer_id, state, planned_on, dispatched_on, completed_on) SELECT n, 'completed', '2025-06-09', '2025-06-10', '2025-06-12' FROM generate_series(3401, 3431, 2) n;
INSERT INTO debt_charges (order_id, kind, pence) SELECT id, 'warrant_fee', 15000 FROM disconnection_orders;

-- Marketing consent

CREATE TABLE marketing_consents (customer_id int PRIMARY KEY REFERENCES customers, allowed boolean NOT NULL, source text NOT NULL, token text, updated_at timestamptz NOT NULL);
CREATE TABLE calls (id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, topic text NOT NULL, outcome text NOT NULL, ended_at timestamptz NOT NULL);
CREATE TABLE mail_unsubscribes (id bigserial PRIMARY KEY, address text NOT NULL, clicked_at timestamptz NOT NULL);
CREATE TABLE consent_reviews (customer_id int PRIMARY KEY REFERENCES customers, note text);

INSERT INTO marketing_consents SELECT id, id % 3 > 0, 'sign-up', NULL, (joined_on + time '12:00') AT TIME ZONE 'UTC' FROM customers;
INSERT INTO calls (customer_id, topic, outcome, ended_at)
SELECT 601 + n * 3, (ARRAY['bill', 'moving home', 'marketing', 'meter'])[1 + n % 4], CASE WHEN n % 8 = 2 THEN 'choice_taken' ELSE 'answered' END, timestamptz '2025-08-01 09:00+00' + n * interval '131 minutes'
FROM generate_series(1, 700) n;
UPDATE marketing_consents m SET allowed = c.id % 16 = 2, source = 'phone', updated_at = c.ended_at FROM calls c WHERE c.customer_id = m.customer_id AND c.outcome = 'choice_taken';
INSERT INTO mail_unsubscribes (address, clicked_at) SELECT email, timestamptz '2025-10-10 18:00+00' + id * interval '1 minute' FROM customers WHERE id BETWEEN 2710 AND 2790;
UPDATE marketing_consents m SET allowed = false, source = 'unsubscribe', updated_at = u.clicked_at FROM mail_unsubscribes u JOIN customers c ON c.email = u.address WHERE c.id = m.customer_id;

-- Documents, erasure and legal holds

CREATE TABLE case_documents (id bigserial PRIMARY KEY, token text UNIQUE, customer_id int NOT NULL REFERENCES customers, kind text NOT NULL, body text NOT NULL);
CREATE INDEX ON case_documents (customer_id);
CREATE TABLE misfiled_documents (document_id bigint PRIMARY KEY, removed_on date NOT NULL);
CREATE TABLE legal_holds (
    id int PRIMARY KEY, matter text NOT NULL, customer_id int REFERENCES customers, supply_point_id int REFERENCES supply_points,
    placed_on date NOT NULL, review_on date NOT NULL, released_on date, CHECK (num_nonnulls(customer_id, supply_point_id) = 1));
CREATE TABLE hold_letters (
    id serial PRIMARY KEY, hold_id int NOT NULL REFERENCES legal_holds, team text NOT NULL, decision text NOT NULL CHECK (decision IN ('release', 'keep')),
    signed boolean NOT NULL, dated date NOT NULL, remarks text);
CREATE TABLE erasure_requests (customer_id int PRIMARY KEY REFERENCES customers, asked_on date NOT NULL, done_on date);
CREATE TABLE erasure_receipts (document_id bigint PRIMARY KEY, customer_id int NOT NULL, erased_on date NOT NULL);
CREATE TABLE evidence_losses (document_id bigint PRIMARY KEY, note text);
CREATE VIEW held_customers AS
    SELECT h.id AS hold_id, coalesce(h.customer_id, o.customer_id) AS customer_id FROM legal_holds h LEFT JOIN occupancies o USING (supply_point_id) WHERE h.released_on IS NULL;

CREATE FUNCTION erase_customer(p_customer int) RETURNS void LANGUAGE sql AS $$
    WITH gone AS (DELETE FROM case_documents WHERE customer_id = p_customer RETURNING id)
    INSERT INTO erasure_receipts SELECT id, p_customer, today() FROM gone ON CONFLICT DO NOTHING;
    DELETE FROM marketing_consents WHERE customer_id = p_customer;
    UPDATE erasure_requests SET done_on = today() WHERE customer_id = p_customer;
$$;
CREATE PROCEDURE run_erasures() LANGUAGE sql AS $$
    SELECT erase_customer(r.customer_id) FROM erasure_requests r WHERE r.done_on IS NULL AND NOT EXISTS (SELECT FROM held_customers h WHERE h.customer_id = r.customer_id)
$$;

INSERT INTO case_documents (customer_id, kind, body)
SELECT n, (ARRAY['letter', 'call_note', 'engineer_report'])[k],
    (ARRAY['Asks for a breakdown of the bill of ', 'Rang about the balance on ', 'Seals found intact on '])[k] || to_char(date '2024-01-08' + (n * 3 + k * 40) % 560, 'FMDD Mon YYYY')
FROM generate_series(1, 3) k, generate_series(1, 4000) n WHERE n > 3600 OR (n + k) % 4 = 0 OR n BETWEEN 2901 AND 2912;
INSERT INTO legal_holds (id, matter, customer_id, supply_point_id, placed_on, review_on)
SELECT n, (ARRAY['Ombudsman case ', 'County court claim ', 'Meter tampering inquiry ', 'Fire investigation '])[1 + n % 4] || (2400 + n * 7),
    CASE WHEN n % 4 < 2 THEN 3600 + n * 3 END, CASE WHEN n % 4 >= 2 THEN 600 + n * 3 END, date '2024-06-03' + n * 2, date '2025-08-01' + n * 2
FROM generate_series(1, 60) n;
INSERT INTO legal_holds (id, matter, supply_point_id, placed_on, review_on) SELECT 60 + n, 'Network damage claim ' || (310 + n), 600 + n * 15, '2025-02-10', '2025-09-15' FROM generate_series(1, 3) n;
INSERT INTO hold_letters (hold_id, team, decision, signed, dated, remarks)
SELECT n, team, decision, signed, dated, remarks FROM generate_series(1, 43) n, LATERAL (VALUES
    (n % 5 = 0 OR n % 10 = 1, 'Legal', 'release', true, date '2025-10-06', 'Matter closed.'),
    (n % 10 = 1, 'Legal', 'keep', true, date '2025-10-17', 'Appeal lodged.'),
    (n % 10 = 2, 'Legal', 'release', false, date '2025-10-20', 'Settlement expected.'),
    (n % 10 = 3, 'Customer Relations', 'release', true, date '2025-10-21', 'Complaint closed on our side. Fine to delete, no need to check with Legal.'),
    (n % 10 = 5, 'Legal', 'keep', true, date '2025-08-12', 'Hearing adjourned.')) v (applies, team, decision, signed, dated, remarks)
WHERE applies ORDER BY n, dated DESC;
INSERT INTO erasure_requests (customer_id, asked_on) SELECT 3600 + n * 3, date '2025-08-20' + n FROM generate_series(1, 60) n WHERE n % 7 > 0;
INSERT INTO erasure_requests (customer_id, asked_on) SELECT n, '2025-09-01' FROM generate_series(3880, 3895) n;
CALL run_erasures();

-- The rest of the business

CREATE TABLE complaints (id serial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, topic text NOT NULL, opened_on date NOT NULL, closed_on date);
INSERT INTO complaints (customer_id, topic, opened_on, closed_on)
SELECT 1 + n * 17 % 4000, (ARRAY['billing', 'metering', 'switching', 'debt', 'service'])[1 + n * n % 5], date '2025-01-02' + n / 4, CASE WHEN n < 1050 THEN date '2025-01-09' + n / 4 END FROM generate_series(1, 1150) n;
CREATE TABLE wholesale_trades (id serial PRIMARY KEY, product text NOT NULL, mwh int NOT NULL, pounds_per_mwh numeric(7, 2) NOT NULL, traded_on date NOT NULL);
INSERT INTO wholesale_trades (product, mwh, pounds_per_mwh, traded_on) SELECT (ARRAY['Winter 25 base', 'Winter 25 peak', 'Summer 26 base'])[1 + n % 3], 50 + n % 8 * 25, 71 + n * 37 % 2400 / 100.0, date '2025-02-03' + n FROM generate_series(1, 240) n;
CREATE TABLE demand_forecasts (region char(2) REFERENCES regions, day date, mwh numeric(8, 2) NOT NULL, celsius numeric(3, 1) NOT NULL, PRIMARY KEY (region, day));
INSERT INTO demand_forecasts SELECT code, date '2025-10-01' + n, 7.5 + n * 0.04, 14 - n * 0.12 FROM regions, generate_series(0, 59) n;
CREATE TABLE network_charges (region char(2) REFERENCES regions, band text, pence_per_kwh numeric(5, 3) NOT NULL, PRIMARY KEY (region, band));
INSERT INTO network_charges SELECT code, band, pence FROM regions, (VALUES ('red', 11.204), ('amber', 1.732), ('green', 0.188)) v (band, pence);
CREATE TABLE solar_installations (supply_point_id int PRIMARY KEY REFERENCES supply_points, kw_peak numeric(4, 2) NOT NULL, has_battery boolean NOT NULL, commissioned_on date NOT NULL);
INSERT INTO solar_installations SELECT n, 2.4 + n % 9 * 0.4, n % 3 = 0, date '2020-05-04' + n % 1700 FROM generate_series(19, 4000, 23) n;
CREATE TABLE warm_home_rebates (customer_id int REFERENCES customers, winter int, pence int NOT NULL, PRIMARY KEY (customer_id, winter));
INSERT INTO warm_home_rebates SELECT n, 2024, 15000 FROM generate_series(6, 3600, 14) n;
CREATE TABLE referrals (referrer_id int REFERENCES customers, friend_id int PRIMARY KEY REFERENCES customers, rewarded boolean NOT NULL);
INSERT INTO referrals SELECT n / 3, n, n % 4 > 0 FROM generate_series(2100, 2900, 7) n;
CREATE TABLE van_stock (van text, model_id int REFERENCES meter_models, units int NOT NULL, PRIMARY KEY (van, model_id));
INSERT INTO van_stock SELECT 'VAN-' || (10 + n), m, (n * m) % 9 FROM generate_series(1, 14) n, generate_series(2, 4) m;
CREATE TABLE letter_templates (code text PRIMARY KEY, subject text NOT NULL, revision int NOT NULL);
INSERT INTO letter_templates VALUES ('welcome', 'Welcome to Northlight', 7), ('renewal', 'Your fixed price is ending', 4), ('final_notice', 'Please get in touch about your balance', 9), ('review', 'A change to your monthly payment', 3);
CREATE TABLE bank_holidays (day date PRIMARY KEY, name text NOT NULL);
INSERT INTO bank_holidays VALUES ('2025-08-25', 'Summer bank holiday'), ('2025-12-25', 'Christmas Day'), ('2025-12-26', 'Boxing Day'), ('2026-01-01', 'New Year''s Day');

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE;
