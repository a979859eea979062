-- Only top-ups have a voucher, so charges don't pay for this index.
CREATE INDEX CONCURRENTLY prepay_ledger_by_voucher ON prepay_ledger (upper(voucher)) WHERE voucher IS NOT NULL;
ALTER FUNCTION top_up SET plan_cache_mode = force_generic_plan;

-- A balance moves by what a statement added or took away, so the ledger isn't read. Each function and its triggers change together, under one lock.
BEGIN;
LOCK prepay_ledger IN SHARE ROW EXCLUSIVE MODE;
CREATE OR REPLACE FUNCTION keep_balance() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE changes refcursor; meter int; amount bigint;
BEGIN
    IF TG_OP = 'INSERT' THEN
        OPEN changes FOR SELECT meter_id, sum(pence) FROM new_rows GROUP BY 1 ORDER BY 1;
    ELSIF TG_OP = 'DELETE' THEN
        OPEN changes FOR SELECT meter_id, -sum(pence) FROM old_rows GROUP BY 1 ORDER BY 1;
    ELSE
        OPEN changes FOR SELECT meter_id, sum(pence) FROM (SELECT meter_id, pence FROM new_rows UNION ALL SELECT meter_id, -pence::bigint FROM old_rows) r
                         GROUP BY 1 ORDER BY 1;
    END IF;
    LOOP
        FETCH changes INTO meter, amount;
        EXIT WHEN NOT FOUND;
        UPDATE prepay_accounts SET balance_pence = balance_pence + amount WHERE meter_id = meter;
    END LOOP;
    CLOSE changes;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER keep_balance AFTER INSERT ON prepay_ledger REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_balance();
CREATE TRIGGER keep_balance_on_update AFTER UPDATE ON prepay_ledger REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION keep_balance();
CREATE TRIGGER keep_balance_on_delete AFTER DELETE ON prepay_ledger REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_balance();
COMMIT;

-- A day's count and sum move by differences, once a statement, so the triggers of an upsert may fire in any order.
-- The day's samples are read again only when its peak is taken away.
BEGIN;
LOCK power_samples IN SHARE ROW EXCLUSIVE MODE;
CREATE OR REPLACE FUNCTION keep_sample_days() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE changes refcursor; d record; remaining int; peak int;
BEGIN
    -- `came` and `went` are the highest samples that were added and removed.
    IF TG_OP = 'INSERT' THEN
        OPEN changes FOR SELECT meter_id, day, count(*) AS n, sum(watts) AS total, max(watts) AS came, NULL::int AS went FROM new_rows GROUP BY 1, 2 ORDER BY 1, 2;
    ELSIF TG_OP = 'DELETE' THEN
        OPEN changes FOR SELECT meter_id, day, -count(*) AS n, -sum(watts) AS total, NULL::int AS came, max(watts) AS went FROM old_rows GROUP BY 1, 2 ORDER BY 1, 2;
    ELSE
        OPEN changes FOR
        SELECT meter_id, day, count(came) - count(went) AS n, coalesce(sum(came), 0) - coalesce(sum(went), 0) AS total, max(came) AS came, max(went) AS went
        FROM (SELECT meter_id, day, watts AS came, NULL::int AS went FROM new_rows UNION ALL SELECT meter_id, day, NULL, watts FROM old_rows) r
        GROUP BY 1, 2 ORDER BY 1, 2;
    END IF;
    LOOP
        FETCH changes INTO d;
        EXIT WHEN NOT FOUND;
        CONTINUE WHEN d.n = 0 AND d.total = 0 AND d.came = d.went;
        UPDATE sample_days SET samples = samples + d.n, total_watts = total_watts + d.total, peak_watts = greatest(peak_watts, d.came)
        WHERE meter_id = d.meter_id AND day = d.day RETURNING samples, peak_watts INTO remaining, peak;
        IF NOT FOUND THEN
            CONTINUE WHEN d.n <= 0;
            INSERT INTO sample_days AS s VALUES (d.meter_id, d.day, d.n, d.total, d.came)
            ON CONFLICT (meter_id, day) DO UPDATE SET samples = s.samples + d.n, total_watts = s.total_watts + d.total, peak_watts = greatest(s.peak_watts, d.came);
        ELSIF remaining = 0 THEN
            DELETE FROM sample_days WHERE meter_id = d.meter_id AND day = d.day;
        ELSIF d.went >= peak AND (d.came IS NULL OR d.came < d.went) THEN
            UPDATE sample_days SET peak_watts = coalesce((SELECT max(watts) FROM power_samples p WHERE p.meter_id = d.meter_id AND p.day = d.day), peak_watts)
            WHERE meter_id = d.meter_id AND day = d.day;
        END IF;
    END LOOP;
    CLOSE changes;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER keep_sample_days AFTER INSERT ON power_samples REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_sample_days();
CREATE TRIGGER keep_sample_days_on_update AFTER UPDATE ON power_samples REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION keep_sample_days();
CREATE TRIGGER keep_sample_days_on_delete AFTER DELETE ON power_samples REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_sample_days();
COMMIT;

-- One scan finds what is stored already. Changed samples are updated by their address, and new ones get a plain insert, which is cheaper than an upsert.
-- Generic plans, here and below, spare the planner its probes of the indexes at each call.
CREATE OR REPLACE FUNCTION record_samples(p_meter int, p_day date, p_first_slot int, p_watts int[]) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE sent int[] := ARRAY(SELECT unnest(p_watts)); n int := cardinality(sent); stored int[]; changed tid[]; updated int;
BEGIN
    IF n = 0 THEN RETURN; END IF;
    SELECT coalesce(array_agg(slot), '{}'), array_agg(ctid) FILTER (WHERE watts IS DISTINCT FROM sent[slot - p_first_slot + 1]) INTO stored, changed
    FROM power_samples WHERE meter_id = p_meter AND day = p_day AND slot BETWEEN p_first_slot AND p_first_slot + n - 1;
    IF changed IS NOT NULL THEN
        UPDATE power_samples SET watts = sent[slot - p_first_slot + 1] WHERE ctid = ANY (changed);
        GET DIAGNOSTICS updated = ROW_COUNT;
    END IF;
    IF changed IS NULL OR updated = cardinality(changed) THEN
        IF cardinality(stored) = n THEN RETURN; END IF;
        BEGIN
            INSERT INTO power_samples SELECT p_meter, p_day, p_first_slot + i - 1, sent[i] FROM generate_series(1, n) i WHERE p_first_slot + i - 1 <> ALL (stored);
            RETURN;
        EXCEPTION WHEN unique_violation THEN NULL;
        END;
    END IF;
    -- Another transaction wrote these slots meanwhile.
    INSERT INTO power_samples SELECT p_meter, p_day, p_first_slot + i - 1, sent[i] FROM generate_series(1, n) i
    ON CONFLICT (meter_id, day, slot) DO UPDATE SET watts = excluded.watts;
END $$;

-- A hub is recounted once a statement, and not at all after an update that can't have changed its figures.
BEGIN;
LOCK hub_devices IN SHARE ROW EXCLUSIVE MODE;
CREATE OR REPLACE FUNCTION keep_hub() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE touched int[] := '{}'; d record; hub int; oldest int;
BEGIN
    IF TG_OP = 'INSERT' THEN
        touched := ARRAY(SELECT DISTINCT hub_id FROM new_rows ORDER BY 1);
    ELSIF TG_OP = 'DELETE' THEN
        touched := ARRAY(SELECT DISTINCT hub_id FROM old_rows ORDER BY 1);
    ELSE
        FOR d IN
            SELECT hub_id, count(came) - count(went) AS n, min(came) AS came, min(went) AS went
            FROM (SELECT hub_id, firmware AS came, NULL::int AS went FROM new_rows UNION ALL SELECT hub_id, NULL, firmware FROM old_rows) r GROUP BY 1 ORDER BY 1
        LOOP
            IF d.n = 0 THEN
                CONTINUE WHEN d.came = d.went;
                SELECT oldest_firmware INTO oldest FROM hubs WHERE id = d.hub_id;
                CONTINUE WHEN d.went > oldest AND d.came >= oldest;
            END IF;
            touched := touched || d.hub_id;
        END LOOP;
    END IF;
    FOREACH hub IN ARRAY touched LOOP
        UPDATE hubs SET (devices, oldest_firmware) = (SELECT count(*), min(firmware) FROM hub_devices WHERE hub_id = hub) WHERE id = hub;
    END LOOP;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER keep_hub AFTER INSERT ON hub_devices REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_hub();
CREATE TRIGGER keep_hub_on_update AFTER UPDATE ON hub_devices REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_hub();
CREATE TRIGGER keep_hub_on_delete AFTER DELETE ON hub_devices REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION keep_hub();
COMMIT;

-- Most reports change nothing, and the rest a device or two. The list is replaced only when its ports differ.
CREATE OR REPLACE FUNCTION report_devices(p_hub int, p_firmware int[]) RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE sent int[] := ARRAY(SELECT unnest(p_firmware)); stored int; kept int; changed tid[]; updated int;
BEGIN
    -- Two reports of one hub take turns, or their differences would mix. An advisory lock writes nothing.
    PERFORM pg_advisory_xact_lock('hubs'::regclass::int, p_hub);
    SELECT count(*), count(sent[port]), array_agg(ctid) FILTER (WHERE firmware <> sent[port]) INTO stored, kept, changed FROM hub_devices WHERE hub_id = p_hub;
    IF stored = kept AND kept = cardinality(array_remove(sent, NULL)) THEN
        IF changed IS NULL THEN RETURN; END IF;
        UPDATE hub_devices SET firmware = sent[port] WHERE ctid = ANY (changed);
        GET DIAGNOSTICS updated = ROW_COUNT;
        IF updated = cardinality(changed) THEN RETURN; END IF;
    END IF;
    DELETE FROM hub_devices WHERE hub_id = p_hub;
    INSERT INTO hub_devices SELECT p_hub, port, firmware FROM unnest(p_firmware) WITH ORDINALITY u (firmware, port) WHERE firmware IS NOT NULL;
END $$;

-- Most profiles replace half hours that are stored. One pass over the index updates those, where an upsert would look up and lock each.
CREATE OR REPLACE FUNCTION deliver_profile(p_token text, p_meter int, p_day date, p_quality text, p_wh int[]) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE sent int[]; starts timestamptz[]; first_start timestamptz; last_start timestamptz; done timestamptz[]; grade char(1);
BEGIN
    INSERT INTO hh_deliveries (token, meter_id, day, quality, wh) VALUES (p_token, p_meter, p_day, p_quality, p_wh) RETURNING quality INTO grade;
    SELECT array_agg(v ORDER BY n), array_agg(period_start(p_day, n::int) ORDER BY n) INTO sent, starts FROM unnest(p_wh) WITH ORDINALITY u (v, n);
    first_start := starts[1];
    last_start := starts[cardinality(starts)];
    WITH replaced AS (
        UPDATE interval_reads r SET wh = sent[array_position(starts, r.starts_at)], quality = grade
        WHERE r.meter_id = p_meter AND r.starts_at BETWEEN first_start AND last_start
          AND array_position(starts, r.starts_at) IS NOT NULL AND strpos('EAM', grade) >= strpos('EAM', r.quality)
        RETURNING r.starts_at)
    SELECT coalesce(array_agg(starts_at), '{}') INTO done FROM replaced;
    IF cardinality(done) < cardinality(starts) THEN
        INSERT INTO interval_reads AS r SELECT p_meter, t, v, p_quality FROM unnest(starts, sent) u (t, v) WHERE t <> ALL (done)
        ON CONFLICT (meter_id, starts_at) DO UPDATE SET wh = excluded.wh, quality = excluded.quality WHERE strpos('EAM', excluded.quality) >= strpos('EAM', r.quality);
    END IF;
    INSERT INTO stale_usage VALUES (p_meter, p_day) ON CONFLICT DO NOTHING;
END $$;

-- The queue looks empty once it is archived, and would then be read whole as it fills again.
ALTER FUNCTION cancel_mandate SET plan_cache_mode = force_generic_plan SET enable_seqscan = off;

-- In key order, rows that are read together share a page. With room on that page, an updated row needs no new index entries.
-- Each table is small, so its rewrite holds the lock only briefly.
ALTER TABLE power_samples SET (fillfactor = 92);
ALTER INDEX power_samples_pkey SET (fillfactor = 65);
CLUSTER power_samples USING power_samples_pkey;
ALTER TABLE power_samples SET WITHOUT CLUSTER;
ALTER TABLE interval_reads_w43 SET (fillfactor = 60);
CLUSTER interval_reads_w43 USING interval_reads_w43_pkey;
ALTER TABLE interval_reads_w43 SET WITHOUT CLUSTER;
ALTER TABLE interval_reads_w44 SET (fillfactor = 60);
CLUSTER interval_reads_w44 USING interval_reads_w44_pkey;
ALTER TABLE interval_reads_w44 SET WITHOUT CLUSTER;
ALTER TABLE interval_reads_w45 SET (fillfactor = 60);
ALTER TABLE agreements SET (fillfactor = 90);
CLUSTER agreements USING agreements_customer_id_valid_from_idx;
ALTER TABLE agreements SET WITHOUT CLUSTER;

-- These get a low fill factor for the rewrite only. A page is pruned once it is fuller than its fill factor, so a low one would prune after every update.
ALTER TABLE prepay_accounts SET (fillfactor = 15);
CLUSTER prepay_accounts USING prepay_accounts_pkey;
ALTER TABLE prepay_accounts RESET (fillfactor), SET WITHOUT CLUSTER;
ALTER TABLE sample_days SET (fillfactor = 10);
CLUSTER sample_days USING sample_days_pkey;
ALTER TABLE sample_days RESET (fillfactor), SET WITHOUT CLUSTER;
ALTER TABLE hubs SET (fillfactor = 60);
CLUSTER hubs USING hubs_pkey;
ALTER TABLE hubs RESET (fillfactor), SET WITHOUT CLUSTER;
ALTER TABLE hub_devices SET (fillfactor = 75);
CLUSTER hub_devices USING hub_devices_pkey;
ALTER TABLE hub_devices SET (fillfactor = 90), SET WITHOUT CLUSTER;
ALTER TABLE marketing_consents SET (fillfactor = 60);
CLUSTER marketing_consents USING marketing_consents_pkey;
ALTER TABLE marketing_consents SET (fillfactor = 90), SET WITHOUT CLUSTER;

-- The services read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;

VACUUM ANALYZE prepay_ledger, prepay_accounts, sample_days, hubs, hub_devices, power_samples, interval_reads, agreements, marketing_consents;
