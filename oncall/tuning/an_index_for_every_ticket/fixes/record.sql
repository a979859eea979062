-- These indexes serve nothing, repeat another, or cost the writes more than they save.
DROP INDEX meter_events_ix1, meter_events_ix4, meter_events_ix9, meter_events_ix10, meter_events_ix11;
DROP INDEX interval_reads_by_wh;
DROP INDEX marketing_consents_by_time;
DROP INDEX register_reads_by_meter, register_reads_by_kwh, register_reads_meter_id_id_idx;
DROP INDEX agreements_by_tariff;
DROP INDEX bacs_submissions_by_reference;
DROP INDEX debit_queue_by_amount;
DROP INDEX visit_events_by_order, visit_events_to_accrue, visit_events_words;

-- The hazard report looks for one word, so other notes need no index entries.
CREATE INDEX CONCURRENTLY visit_events_words ON visit_events USING gin (to_tsvector('english', note)) WITH (fastupdate = off)
WHERE to_tsvector('english', note) @@ to_tsquery('english', 'asbestos');

-- Three summaries take the place of counting index entries. Their counts are packed into arrays, so a screen reads a few rows on a page or two.
-- Each writing transaction has a slot that no other open one has, and writes only that slot's rows. So writers never wait for each other.
CREATE TABLE open_counts (slot bigint PRIMARY KEY, engineers int[] NOT NULL, counts bigint[] NOT NULL);
CREATE TABLE firmware_counts (slot bigint PRIMARY KEY, firmwares int[] NOT NULL, codes int[] NOT NULL, counts bigint[] NOT NULL);
CREATE TABLE day_counts (slot bigint, bucket int, days date[] NOT NULL, codes int[] NOT NULL, counts bigint[] NOT NULL, PRIMARY KEY (slot, bucket));
CREATE TYPE event_change AS (firmware int, code int, raised_on date, engineer int, events bigint, open_events bigint);

-- Single changes collect in one row, 32 entries of six integers, and are then added together: one write for an event in place of three.
-- The least integer marks unused room. The row never changes its length, so the log holds only the bytes that differ.
CREATE TABLE change_buffer (entries int[] NOT NULL);
INSERT INTO change_buffer VALUES (array_fill(-2147483648, ARRAY[192]));
CREATE VIEW buffered_changes AS
SELECT entries[i] AS firmware, entries[i + 1] AS code, date '2000-01-01' + entries[i + 2] AS raised_on, entries[i + 3] AS engineer,
       entries[i + 4]::bigint AS events, entries[i + 5]::bigint AS open_events
FROM change_buffer, generate_series(1, coalesce(array_position(entries, -2147483648), 193) - 1, 6) i;

CREATE FUNCTION add_to_counts(p_slot bigint, changes event_change[]) RETURNS void LANGUAGE plpgsql
SET search_path = public, pg_temp SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE part record;
BEGIN
    LOOP
        UPDATE open_counts t SET (engineers, counts) = (
            SELECT coalesce(array_agg(engineer), '{}'), coalesce(array_agg(n), '{}')
            FROM (SELECT engineer, sum(n) AS n
                  FROM (SELECT * FROM unnest(t.engineers, t.counts) UNION ALL SELECT engineer, open_events FROM unnest(changes)) u (engineer, n)
                  GROUP BY 1 HAVING sum(n) <> 0 ORDER BY 1) merged)
        WHERE slot = p_slot;
        EXIT WHEN FOUND;
        INSERT INTO open_counts VALUES (p_slot, '{}', '{}');
        INSERT INTO firmware_counts VALUES (p_slot, '{}', '{}', '{}');
    END LOOP;
    UPDATE firmware_counts t SET (firmwares, codes, counts) = (
        SELECT coalesce(array_agg(firmware), '{}'), coalesce(array_agg(code), '{}'), coalesce(array_agg(n), '{}')
        FROM (SELECT firmware, code, sum(n) AS n
              FROM (SELECT * FROM unnest(t.firmwares, t.codes, t.counts) UNION ALL SELECT firmware, code, events FROM unnest(changes)) u (firmware, code, n)
              GROUP BY 1, 2 HAVING sum(n) <> 0 ORDER BY 1, 2) merged)
    WHERE slot = p_slot;
    -- A row holds 16 days, which keeps it short enough to stay out of TOAST.
    FOR part IN
        SELECT CASE WHEN isfinite(raised_on) THEN (raised_on - date '2000-01-01') / 16 ELSE 0 END AS bucket,
               array_agg(raised_on) AS days, array_agg(code) AS codes, array_agg(n) AS counts
        FROM (SELECT raised_on, code, sum(events)::bigint AS n FROM unnest(changes) GROUP BY 1, 2 HAVING sum(events) <> 0 ORDER BY 1, 2) summed GROUP BY 1 ORDER BY 1
    LOOP
        UPDATE day_counts t SET (days, codes, counts) = (
            SELECT coalesce(array_agg(day), '{}'), coalesce(array_agg(code), '{}'), coalesce(array_agg(n), '{}')
            FROM (SELECT day, code, sum(n) AS n
                  FROM (SELECT * FROM unnest(t.days, t.codes, t.counts) UNION ALL SELECT * FROM unnest(part.days, part.codes, part.counts)) u (day, code, n)
                  GROUP BY 1, 2 HAVING sum(n) <> 0 ORDER BY 1, 2) merged)
        WHERE slot = p_slot AND bucket = part.bucket;
        IF NOT FOUND THEN
            INSERT INTO day_counts VALUES (p_slot, part.bucket, part.days, part.codes, part.counts);
        END IF;
    END LOOP;
END $$;

CREATE FUNCTION keep_counts() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp SET jit = off AS $$
DECLARE
    unused CONSTANT int := -2147483648;
    changes event_change[];
    change event_change;
    entry int[];
    own_slot bigint := 0;
BEGIN
    IF TG_OP = 'INSERT' THEN
        changes := ARRAY(SELECT (firmware, code, raised_on, engineer, count(*), count(*) FILTER (WHERE state = 'open'))::event_change
                         FROM new_rows GROUP BY firmware, code, raised_on, engineer);
    ELSIF TG_OP = 'DELETE' THEN
        changes := ARRAY(SELECT (firmware, code, raised_on, engineer, -count(*), -count(*) FILTER (WHERE state = 'open'))::event_change
                         FROM old_rows GROUP BY firmware, code, raised_on, engineer);
    ELSIF TG_OP = 'UPDATE' THEN
        changes := ARRAY(SELECT (firmware, code, raised_on, engineer, sum(n), sum(n * (state = 'open')::int))::event_change
                         FROM (SELECT *, 1 AS n FROM new_rows UNION ALL SELECT *, -1 FROM old_rows) u
                         GROUP BY firmware, code, raised_on, engineer HAVING sum(n) <> 0 OR sum(n * (state = 'open')::int) <> 0);
    ELSE
        TRUNCATE open_counts, firmware_counts, day_counts, change_buffer;
        INSERT INTO change_buffer VALUES (array_fill(unused, ARRAY[192]));
        RETURN NULL;
    END IF;
    -- A repeat changes no count, and writes nothing here.
    IF cardinality(changes) = 0 THEN RETURN NULL; END IF;

    -- The lowest free slot, so there are only as many as there were writers at once. An older snapshot could not update its rows, and takes a new slot.
    IF current_setting('transaction_isolation') IN ('read committed', 'read uncommitted') THEN
        WHILE NOT pg_try_advisory_xact_lock(7001, own_slot::int) LOOP own_slot := own_slot + 1; END LOOP;
    ELSE
        own_slot := -pg_current_xact_id()::text::bigint;
    END IF;

    -- The buffer belongs to slot 0. When it is full, its entries go to the summaries with this change.
    change := changes[1];
    IF own_slot = 0 AND cardinality(changes) = 1 AND isfinite(change.raised_on) THEN
        entry := ARRAY[change.firmware, change.code, change.raised_on - date '2000-01-01', change.engineer, change.events::int, change.open_events::int];
        IF unused <> ALL (entry) THEN
            UPDATE change_buffer SET entries[array_position(entries, unused) : array_position(entries, unused) + 5] = entry WHERE entries[192] = unused;
            IF FOUND THEN RETURN NULL; END IF;
            changes := changes || ARRAY(SELECT ROW(b.*)::event_change FROM buffered_changes b);
            UPDATE change_buffer SET entries = array_fill(unused, ARRAY[192]);
        END IF;
    END IF;
    PERFORM add_to_counts(own_slot, changes);
    RETURN NULL;
END $$;
REVOKE ALL ON open_counts, firmware_counts, day_counts, change_buffer, buffered_changes FROM PUBLIC, app, batch, regulatory, helpdesk;
REVOKE ALL ON FUNCTION add_to_counts, keep_counts FROM PUBLIC, app, batch, regulatory, helpdesk;

-- The summaries are filled and their triggers made under one lock, so that no write falls between.
BEGIN;
LOCK meter_events IN SHARE ROW EXCLUSIVE MODE;
SELECT add_to_counts(0, ARRAY(SELECT (firmware, code, raised_on, engineer, 1, (state = 'open')::int)::event_change FROM meter_events));
CREATE TRIGGER count_inserts AFTER INSERT ON meter_events REFERENCING NEW TABLE AS new_rows EXECUTE FUNCTION keep_counts();
CREATE TRIGGER count_updates AFTER UPDATE ON meter_events REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows EXECUTE FUNCTION keep_counts();
CREATE TRIGGER count_deletes AFTER DELETE ON meter_events REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION keep_counts();
CREATE TRIGGER count_truncates AFTER TRUNCATE ON meter_events EXECUTE FUNCTION keep_counts();
COMMIT;

CREATE OR REPLACE VIEW open_work AS
SELECT engineer, sum(n)::bigint AS events
FROM (SELECT u.* FROM open_counts, unnest(engineers, counts) u (engineer, n) UNION ALL SELECT engineer, open_events FROM buffered_changes) parts
GROUP BY 1 HAVING sum(n) <> 0;
CREATE OR REPLACE VIEW firmware_faults AS
SELECT firmware, code, sum(n)::bigint AS events
FROM (SELECT u.* FROM firmware_counts, unnest(firmwares, codes, counts) u (firmware, code, n) UNION ALL SELECT firmware, code, events FROM buffered_changes) parts
GROUP BY 1, 2 HAVING sum(n) <> 0;
CREATE OR REPLACE VIEW event_days AS
SELECT raised_on, code, sum(n)::bigint AS events
FROM (SELECT u.* FROM day_counts, unnest(days, codes, counts) u (raised_on, code, n) UNION ALL SELECT raised_on, code, events FROM buffered_changes) parts
GROUP BY 1, 2 HAVING sum(n) <> 0;

-- An engineer's open events, and a meter's closed ones, come to lie on the same pages. Free space there lets a repeat write no index entry.
-- The old indexes go first and the new ones come after, so that the rewrite holds its lock briefly.
CREATE INDEX CONCURRENTLY meter_events_layout ON meter_events (state, (CASE WHEN state = 'open' THEN engineer ELSE meter_id END), id);
DROP INDEX meter_events_ix2, meter_events_ix3, meter_events_ix5, meter_events_ix6, meter_events_ix7, meter_events_ix8;
ALTER TABLE meter_events SET (fillfactor = 90);
CLUSTER meter_events USING meter_events_layout;
DROP INDEX meter_events_layout;

-- One index each for the history, the queues, the night's job and the recall report. None has a column that a repeat changes.
CREATE INDEX CONCURRENTLY meter_events_by_meter ON meter_events (meter_id, id) WITH (fillfactor = 80);
CREATE INDEX CONCURRENTLY meter_events_open ON meter_events (engineer, id) WITH (fillfactor = 70) WHERE state = 'open';
CREATE INDEX CONCURRENTLY meter_events_by_incident ON meter_events (incident, id) WITH (fillfactor = 80);
CREATE INDEX CONCURRENTLY meter_events_by_batch ON meter_events (part_batch, meter_id) WITH (fillfactor = 80);

-- Likewise, a meter's day and a customer's agreements lie together, and updates find room on their own pages.
ALTER TABLE interval_reads_w43 SET (fillfactor = 60);
ALTER TABLE interval_reads_w44 SET (fillfactor = 60);
ALTER TABLE interval_reads_w45 SET (fillfactor = 60);
CLUSTER interval_reads_w43 USING interval_reads_w43_pkey;
CLUSTER interval_reads_w44 USING interval_reads_w44_pkey;
ALTER TABLE agreements SET (fillfactor = 90);
CLUSTER agreements USING agreements_customer_id_valid_from_idx;
-- A consent grows when it gets a token, so this rewrite leaves more room than later inserts need to.
ALTER TABLE marketing_consents SET (fillfactor = 55);
CLUSTER marketing_consents USING marketing_consents_pkey;
ALTER TABLE marketing_consents SET (fillfactor = 90);

-- An actual profile mostly replaces rows that exist. One range scan does that, where the upsert descends the index for each half hour. The upsert takes the rest.
-- A generic plan is made once, so the planner does not probe the ends of indexes on each call.
CREATE OR REPLACE FUNCTION deliver_profile(p_token text, p_meter int, p_day date, p_quality text, p_wh int[]) RETURNS void LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE first_at timestamptz; end_at timestamptz; done timestamptz[] := '{}';
BEGIN
    INSERT INTO hh_deliveries (token, meter_id, day, quality, wh) VALUES (p_token, p_meter, p_day, p_quality, p_wh);
    IF p_quality = 'A' AND array_ndims(p_wh) = 1 AND array_lower(p_wh, 1) = 1 AND isfinite(p_day) THEN
        first_at := period_start(p_day, 1);
        end_at := period_start(p_day, cardinality(p_wh) + 1);
        WITH changed AS (
            UPDATE interval_reads r SET wh = p_wh[(extract(epoch FROM r.starts_at - first_at) / 1800)::int + 1], quality = p_quality
            WHERE r.meter_id = p_meter AND r.starts_at >= first_at AND r.starts_at < end_at
              AND extract(epoch FROM r.starts_at - first_at) % 1800 = 0 AND strpos('EAM', p_quality) >= strpos('EAM', r.quality)
            RETURNING r.starts_at)
        SELECT coalesce(array_agg(starts_at), '{}') INTO done FROM changed;
    END IF;
    IF cardinality(done) < cardinality(p_wh) THEN
        INSERT INTO interval_reads AS r SELECT p_meter, period_start(p_day, n::int), v, p_quality FROM unnest(p_wh) WITH ORDINALITY AS u (v, n)
        WHERE period_start(p_day, n::int) <> ALL (done)
        ON CONFLICT (meter_id, starts_at) DO UPDATE SET wh = excluded.wh, quality = excluded.quality WHERE strpos('EAM', excluded.quality) >= strpos('EAM', r.quality);
    END IF;
    INSERT INTO stale_usage VALUES (p_meter, p_day) ON CONFLICT DO NOTHING;
END $$;

-- The queue's tail is read once, and the locked offset is updated by its address.
CREATE OR REPLACE FUNCTION submit_debits() RETURNS TABLE (reference text, mandate_id int, pence int) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE seen bigint; newest bigint; feed tid; due debit_queue[];
BEGIN
    SELECT position, ctid INTO seen, feed FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
    SELECT max(q.id), array_agg(q) FILTER (WHERE NOT q.withdrawn) INTO newest, due FROM debit_queue q WHERE q.id > seen;
    IF newest > seen THEN
        UPDATE feed_offsets SET position = newest WHERE ctid = feed;
        RETURN QUERY INSERT INTO bacs_submissions AS s (queue_id, reference, mandate_id, pence, channel)
            SELECT q.id, q.reference, q.mandate_id, q.pence, 'feed' FROM unnest(due) q ORDER BY q.id
            RETURNING s.reference, s.mandate_id, s.pence;
    END IF;
END $$;
ALTER FUNCTION cancel_mandate(int) SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off;

VACUUM ANALYZE meter_events, interval_reads, marketing_consents, agreements, visit_events, open_counts, firmware_counts, day_counts, change_buffer;
