-- One small index serves the engineers' queues, and has no column that a repeat changes.
CREATE INDEX CONCURRENTLY meter_events_open ON meter_events (engineer, id) WHERE state = 'open';

-- These serve nothing, repeat another, or cost the writes more than they save. The night's job needs ix6, and the recall report ix8.
DROP INDEX meter_events_ix2, meter_events_ix3, meter_events_ix4, meter_events_ix9, meter_events_ix10, meter_events_ix11;
DROP INDEX interval_reads_by_wh;
DROP INDEX marketing_consents_by_time;
DROP INDEX register_reads_by_meter, register_reads_by_kwh, register_reads_meter_id_id_idx;
DROP INDEX agreements_by_tariff;
DROP INDEX bacs_submissions_by_reference;
DROP INDEX debit_queue_by_amount;
DROP INDEX visit_events_by_order, visit_events_words;

-- Each writing transaction gets a slot that no other open one has, and a summary has a row for each key and slot.
-- So writers never wait for each other, and there are only as many rows as there were writers at once.
CREATE FUNCTION free_slot() RETURNS smallint LANGUAGE plpgsql AS $$
DECLARE slot int := 0;
BEGIN
    WHILE NOT pg_try_advisory_xact_lock(7001, slot) LOOP slot := slot + 1; END LOOP;
    RETURN slot;
END $$;

-- Three small summaries take the place of counting index entries. A repeat fires none of their triggers.
BEGIN;
LOCK meter_events IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE day_counts WITH (fillfactor = 100) AS
SELECT raised_on, code, events::int, 0::smallint AS slot FROM event_days ORDER BY 1, 2;
ALTER TABLE day_counts ADD PRIMARY KEY (raised_on, code, slot);
CREATE FUNCTION keep_day_counts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO day_counts AS t (raised_on, code, events, slot) VALUES (OLD.raised_on, OLD.code, -1, free_slot())
        ON CONFLICT (raised_on, code, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO day_counts AS t (raised_on, code, events, slot) VALUES (NEW.raised_on, NEW.code, 1, free_slot())
        ON CONFLICT (raised_on, code, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_day_counts AFTER INSERT OR UPDATE OF raised_on, code OR DELETE ON meter_events FOR EACH ROW EXECUTE FUNCTION keep_day_counts();
COMMIT;
CREATE OR REPLACE VIEW event_days AS SELECT raised_on, code, sum(events) AS events FROM day_counts GROUP BY 1, 2 HAVING sum(events) > 0;

BEGIN;
LOCK meter_events IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE firmware_counts WITH (fillfactor = 100) AS
SELECT firmware, code, events::int, 0::smallint AS slot FROM firmware_faults ORDER BY 1, 2;
ALTER TABLE firmware_counts ADD PRIMARY KEY (firmware, code, slot);
CREATE FUNCTION keep_firmware_counts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO firmware_counts AS t (firmware, code, events, slot) VALUES (OLD.firmware, OLD.code, -1, free_slot())
        ON CONFLICT (firmware, code, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO firmware_counts AS t (firmware, code, events, slot) VALUES (NEW.firmware, NEW.code, 1, free_slot())
        ON CONFLICT (firmware, code, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_firmware_counts AFTER INSERT OR UPDATE OF firmware, code OR DELETE ON meter_events FOR EACH ROW EXECUTE FUNCTION keep_firmware_counts();
COMMIT;
CREATE OR REPLACE VIEW firmware_faults AS SELECT firmware, code, sum(events) AS events FROM firmware_counts GROUP BY 1, 2 HAVING sum(events) > 0;

BEGIN;
LOCK meter_events IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE open_counts WITH (fillfactor = 100) AS
SELECT engineer, events::int, 0::smallint AS slot FROM open_work ORDER BY 1;
ALTER TABLE open_counts ADD PRIMARY KEY (engineer, slot);
CREATE FUNCTION keep_open_counts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.state = 'open' THEN
        INSERT INTO open_counts AS t (engineer, events, slot) VALUES (OLD.engineer, -1, free_slot())
        ON CONFLICT (engineer, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.state = 'open' THEN
        INSERT INTO open_counts AS t (engineer, events, slot) VALUES (NEW.engineer, 1, free_slot())
        ON CONFLICT (engineer, slot) DO UPDATE SET events = t.events + excluded.events;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_open_counts AFTER INSERT OR UPDATE OF engineer, state OR DELETE ON meter_events FOR EACH ROW EXECUTE FUNCTION keep_open_counts();
COMMIT;
CREATE OR REPLACE VIEW open_work AS SELECT engineer, sum(events) AS events FROM open_counts GROUP BY 1 HAVING sum(events) > 0;
DROP INDEX meter_events_ix5, meter_events_ix7;

-- The room that this frees goes to free space in the pages, so that a repeat or a new profile writes no index entry.
ALTER TABLE meter_events SET (fillfactor = 90);
VACUUM FULL meter_events;
ALTER TABLE interval_reads_w43 SET (fillfactor = 70);
ALTER TABLE interval_reads_w44 SET (fillfactor = 70);
CLUSTER interval_reads_w43 USING interval_reads_w43_pkey;
CLUSTER interval_reads_w44 USING interval_reads_w44_pkey;

-- The services read small tables whole. All of them are in memory, so tell the planner what a look-up costs.
ALTER ROLE app SET random_page_cost = 1.1;
