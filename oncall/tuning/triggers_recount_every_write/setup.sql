-- Prepayment
CREATE TABLE prepay_accounts (meter_id int PRIMARY KEY REFERENCES meters, balance_pence bigint NOT NULL);
CREATE TABLE prepay_ledger (id bigserial PRIMARY KEY, token text, meter_id int NOT NULL, pence int NOT NULL, voucher text, posted_on date NOT NULL);
INSERT INTO prepay_ledger (meter_id, pence, voucher, posted_on)
SELECT m, CASE WHEN (d + m) % 10 = 0 THEN 3000 ELSE -200 - (m * 7 + d * 13) % 190 END, CASE WHEN (d + m) % 10 = 0 THEN 'pp' || 100000 + d * 300 + m END, date '2025-08-08' + d
FROM generate_series(1, 80) d, generate_series(1, 300) m ORDER BY d, m;
CREATE INDEX prepay_ledger_by_meter ON prepay_ledger (meter_id);
INSERT INTO prepay_accounts SELECT meter_id, sum(pence) FROM prepay_ledger GROUP BY 1 ORDER BY 1;

CREATE FUNCTION keep_balance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE prepay_accounts a SET balance_pence = (SELECT coalesce(sum(pence), 0) FROM prepay_ledger l WHERE l.meter_id = a.meter_id) WHERE meter_id IN (OLD.meter_id, NEW.meter_id);
    RETURN NULL;
END $$;
CREATE TRIGGER keep_balance AFTER INSERT OR UPDATE OR DELETE ON prepay_ledger FOR EACH ROW EXECUTE FUNCTION keep_balance();
CREATE FUNCTION top_up(p_token text, p_meter int, p_pence int, p_voucher text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM prepay_ledger WHERE upper(voucher) = upper(p_voucher)) THEN
        INSERT INTO prepay_ledger (token, meter_id, pence, voucher, posted_on) VALUES (p_token, p_meter, p_pence, p_voucher, today());
    END IF;
END $$;

-- Five-minute samples
CREATE TABLE power_samples (meter_id int, day date, slot int, watts int NOT NULL, PRIMARY KEY (meter_id, day, slot));
CREATE TABLE sample_days (meter_id int, day date, samples int NOT NULL, total_watts bigint NOT NULL, peak_watts int NOT NULL, PRIMARY KEY (meter_id, day));
INSERT INTO power_samples SELECT m, date '2025-10-26' + d, s, 200 + (m * 31 + s * 17) % 900
FROM generate_series(0, 2) d, generate_series(1, 30) m, generate_series(0, 287) s WHERE d < 2 OR s < 96 ORDER BY d, s / 12, m, s;
INSERT INTO sample_days SELECT meter_id, day, count(*), sum(watts), max(watts) FROM power_samples GROUP BY 1, 2 ORDER BY 1, 2;

CREATE FUNCTION recount_day(p_meter int, p_day date) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM sample_days WHERE meter_id = p_meter AND day = p_day;
    INSERT INTO sample_days SELECT meter_id, day, count(*), sum(watts), max(watts) FROM power_samples WHERE meter_id = p_meter AND day = p_day GROUP BY 1, 2;
END $$;
CREATE FUNCTION keep_sample_days() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN PERFORM recount_day(OLD.meter_id, OLD.day); END IF;
    IF TG_OP <> 'DELETE' THEN PERFORM recount_day(NEW.meter_id, NEW.day); END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_sample_days AFTER INSERT OR UPDATE OR DELETE ON power_samples FOR EACH ROW EXECUTE FUNCTION keep_sample_days();
CREATE FUNCTION record_samples(p_meter int, p_day date, p_first_slot int, p_watts int[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE sample record;
BEGIN
    FOR sample IN SELECT p_first_slot + n::int - 1 AS slot, watts FROM unnest(p_watts) WITH ORDINALITY u (watts, n) LOOP
        BEGIN
            INSERT INTO power_samples VALUES (p_meter, p_day, sample.slot, sample.watts);
        EXCEPTION WHEN unique_violation THEN
            UPDATE power_samples SET watts = sample.watts WHERE meter_id = p_meter AND day = p_day AND slot = sample.slot;
        END;
    END LOOP;
END $$;

-- Hubs and the devices that are paired with them
CREATE TABLE hubs (id int PRIMARY KEY, devices int NOT NULL, oldest_firmware int);
CREATE TABLE hub_devices (hub_id int, port int, firmware int NOT NULL, PRIMARY KEY (hub_id, port));
INSERT INTO hub_devices SELECT h, p, 300 + (h + p * 7) % 20 FROM generate_series(1, 600) h, generate_series(1, 8) p ORDER BY 1, 2;
INSERT INTO hubs SELECT hub_id, count(*), min(firmware) FROM hub_devices GROUP BY 1 ORDER BY 1;

CREATE FUNCTION keep_hub() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE hubs h SET (devices, oldest_firmware) = (SELECT count(*), min(firmware) FROM hub_devices d WHERE d.hub_id = h.id) WHERE id IN (OLD.hub_id, NEW.hub_id);
    RETURN NULL;
END $$;
CREATE TRIGGER keep_hub AFTER INSERT OR UPDATE OR DELETE ON hub_devices FOR EACH ROW EXECUTE FUNCTION keep_hub();
CREATE FUNCTION report_devices(p_hub int, p_firmware int[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM hub_devices WHERE hub_id = p_hub;
    INSERT INTO hub_devices SELECT p_hub, port, firmware FROM unnest(p_firmware) WITH ORDINALITY u (firmware, port) WHERE firmware IS NOT NULL;
END $$;

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE prepay_accounts, prepay_ledger, power_samples, sample_days, hubs, hub_devices;
