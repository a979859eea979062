-- Only top-ups have a voucher, so charges don't pay for this index.
CREATE INDEX CONCURRENTLY ON prepay_ledger (upper(voucher)) WHERE upper(voucher) IS NOT NULL;
ANALYZE prepay_ledger;

-- A balance moves by the entry's amount.
CREATE OR REPLACE FUNCTION keep_balance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN UPDATE prepay_accounts SET balance_pence = balance_pence - OLD.pence WHERE meter_id = OLD.meter_id; END IF;
    IF TG_OP <> 'DELETE' THEN UPDATE prepay_accounts SET balance_pence = balance_pence + NEW.pence WHERE meter_id = NEW.meter_id; END IF;
    RETURN NULL;
END $$;

-- New samples are added to their day once a statement. The day is read again only when its peak is taken away.
BEGIN;
LOCK power_samples IN SHARE ROW EXCLUSIVE MODE;
CREATE FUNCTION add_samples() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sample_days AS d SELECT meter_id, day, count(*), sum(watts), max(watts) FROM added GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT (meter_id, day) DO UPDATE
    SET samples = d.samples + excluded.samples, total_watts = d.total_watts + excluded.total_watts, peak_watts = greatest(d.peak_watts, excluded.peak_watts);
    RETURN NULL;
END $$;
CREATE OR REPLACE FUNCTION keep_sample_days() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE stays boolean := (OLD.meter_id, OLD.day) IS NOT DISTINCT FROM (NEW.meter_id, NEW.day); remaining int;
BEGIN
    UPDATE sample_days d SET samples = samples - (NOT stays)::int, total_watts = total_watts - OLD.watts + CASE WHEN stays THEN NEW.watts ELSE 0 END,
        peak_watts = CASE WHEN stays AND NEW.watts >= peak_watts THEN NEW.watts WHEN OLD.watts < peak_watts THEN peak_watts
                          ELSE coalesce((SELECT max(watts) FROM power_samples s WHERE s.meter_id = d.meter_id AND s.day = d.day), peak_watts) END
    WHERE meter_id = OLD.meter_id AND day = OLD.day RETURNING samples INTO remaining;
    IF remaining = 0 THEN DELETE FROM sample_days WHERE meter_id = OLD.meter_id AND day = OLD.day; END IF;
    IF TG_OP = 'UPDATE' AND NOT stays THEN
        INSERT INTO sample_days AS d VALUES (NEW.meter_id, NEW.day, 1, NEW.watts, NEW.watts)
        ON CONFLICT (meter_id, day) DO UPDATE SET samples = d.samples + 1, total_watts = d.total_watts + NEW.watts, peak_watts = greatest(d.peak_watts, NEW.watts);
    END IF;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER keep_sample_days AFTER UPDATE OR DELETE ON power_samples FOR EACH ROW EXECUTE FUNCTION keep_sample_days();
CREATE TRIGGER add_samples AFTER INSERT ON power_samples REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION add_samples();
COMMIT;

-- One scan finds what is stored already, and only the rest is written.
CREATE OR REPLACE FUNCTION record_samples(p_meter int, p_day date, p_first_slot int, p_watts int[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO power_samples
    SELECT p_meter, p_day, slot, watts FROM (
        SELECT p_first_slot + n::int - 1 AS slot, watts FROM unnest(p_watts) WITH ORDINALITY u (watts, n)
        EXCEPT SELECT slot, watts FROM power_samples WHERE meter_id = p_meter AND day = p_day AND slot >= p_first_slot AND slot < p_first_slot::bigint + cardinality(p_watts)) changed
    ORDER BY slot
    ON CONFLICT (meter_id, day, slot) DO UPDATE SET watts = excluded.watts;
END $$;

-- Most reports change nothing, and the rest one device.
CREATE OR REPLACE FUNCTION report_devices(p_hub int, p_firmware int[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE device record;
BEGIN
    FOR device IN
        SELECT port, was.firmware AS stored, sent.firmware AS reported FROM (SELECT port, firmware FROM hub_devices WHERE hub_id = p_hub) was
        FULL JOIN unnest(p_firmware) WITH ORDINALITY sent (firmware, port) USING (port) WHERE was.firmware IS DISTINCT FROM sent.firmware ORDER BY port
    LOOP
        IF device.reported IS NULL THEN
            DELETE FROM hub_devices WHERE hub_id = p_hub AND port = device.port;
        ELSIF device.stored IS NULL THEN
            INSERT INTO hub_devices VALUES (p_hub, device.port, device.reported);
        ELSE
            UPDATE hub_devices SET firmware = device.reported WHERE hub_id = p_hub AND port = device.port;
        END IF;
    END LOOP;
END $$;

-- With room on its page, an updated row needs no new index entries.
ALTER TABLE hub_devices SET (fillfactor = 90);
ALTER TABLE power_samples SET (fillfactor = 92);
VACUUM FULL hub_devices;
CLUSTER power_samples USING power_samples_pkey;
ALTER TABLE interval_reads_w43 SET (fillfactor = 70);
ALTER TABLE interval_reads_w44 SET (fillfactor = 70);
CLUSTER interval_reads_w43 USING interval_reads_w43_pkey;
CLUSTER interval_reads_w44 USING interval_reads_w44_pkey;

-- The services read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;
