CREATE TABLE meter_events (
    id bigserial PRIMARY KEY, token text, meter_id int NOT NULL, code int NOT NULL, firmware int NOT NULL, part_batch int NOT NULL, incident int NOT NULL,
    engineer int NOT NULL, repeats int NOT NULL DEFAULT 0, raised_on date NOT NULL, state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'closed')), detail text NOT NULL);
INSERT INTO meter_events (meter_id, code, firmware, part_batch, incident, engineer, repeats, raised_on, state, detail)
SELECT m, 1 + n * 7 % 11 % 6, 300 + m % 12, 1 + m * 13 % 2000, 1 + n * 389 % 9001, 1 + m % 40, n * n % 7, date '2025-07-30' + n / 223,
       CASE WHEN n > 18800 OR n % 97 = 0 THEN 'open' ELSE 'closed' END, (ARRAY['Supply lost', 'Cover opened', 'Voltage high', 'Clock drift', 'Signal weak'])[1 + n % 5] || ' at ' || n % 24 || 'h'
FROM generate_series(1, 20000) n, LATERAL (SELECT 1 + n * 37 % 3989 AS m) meter;
CREATE TABLE incident_links (event_id bigint PRIMARY KEY, earlier_events int NOT NULL);
INSERT INTO incident_links SELECT * FROM (SELECT id, count(*) OVER (PARTITION BY incident ORDER BY id) - 1 FROM meter_events) e WHERE id > 19500 ORDER BY id;

CREATE INDEX meter_events_ix1 ON meter_events (meter_id);
CREATE INDEX meter_events_ix2 ON meter_events (meter_id, raised_on, code);
CREATE INDEX meter_events_ix3 ON meter_events (state);
CREATE INDEX meter_events_ix4 ON meter_events (engineer, state, repeats);
CREATE INDEX meter_events_ix5 ON meter_events (raised_on, code);
CREATE INDEX meter_events_ix6 ON meter_events (incident, raised_on);
CREATE INDEX meter_events_ix7 ON meter_events (firmware, code);
CREATE INDEX meter_events_ix8 ON meter_events (part_batch, state);
CREATE INDEX meter_events_ix9 ON meter_events (token);
CREATE INDEX meter_events_ix10 ON meter_events (repeats DESC, id);
CREATE INDEX meter_events_ix11 ON meter_events USING gin (to_tsvector('simple', detail)) WITH (fastupdate = off);
CREATE INDEX interval_reads_by_wh ON interval_reads (wh);
CREATE INDEX marketing_consents_by_time ON marketing_consents (updated_at);
CREATE INDEX register_reads_by_meter ON register_reads (meter_id);
CREATE INDEX register_reads_by_kwh ON register_reads (kwh);
CREATE INDEX agreements_by_tariff ON agreements (tariff_id, valid_to);
CREATE INDEX bacs_submissions_by_reference ON bacs_submissions (reference);
CREATE INDEX debit_queue_by_amount ON debit_queue (pence);

CREATE VIEW event_days AS SELECT raised_on, code, count(*) AS events FROM meter_events GROUP BY 1, 2;
CREATE VIEW firmware_faults AS SELECT firmware, code, count(*) AS events FROM meter_events GROUP BY 1, 2;
CREATE VIEW open_work AS SELECT engineer, count(*) AS events FROM meter_events WHERE state = 'open' GROUP BY 1;

SELECT pg_stat_force_next_flush();
VACUUM ANALYZE meter_events, incident_links;
