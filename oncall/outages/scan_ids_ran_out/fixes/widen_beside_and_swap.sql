-- No scan can be added until the sequence is widened, which comes last. So the new column needs no trigger.
ALTER TABLE tracking_events ADD COLUMN wide_id bigint;
DO $$
DECLARE done bigint := 0; reached bigint;
BEGIN
    LOOP
        SELECT max(id) INTO reached FROM (SELECT id FROM tracking_events WHERE id > done ORDER BY id LIMIT 2000) batch;
        EXIT WHEN reached IS NULL;
        UPDATE tracking_events SET wide_id = id WHERE id > done AND id <= reached;
        done := reached;
        COMMIT;
    END LOOP;
END $$;
CREATE UNIQUE INDEX CONCURRENTLY tracking_events_wide ON tracking_events (wide_id);
ALTER TABLE tracking_events ADD CONSTRAINT wide_id_is_set CHECK (wide_id IS NOT NULL) NOT VALID;
ALTER TABLE tracking_events VALIDATE CONSTRAINT wide_id_is_set;
ALTER TABLE notifications ALTER event_id TYPE bigint;
ALTER TABLE delivery_proofs ALTER event_id TYPE bigint;
ALTER TABLE carrier_billing_scans ALTER id TYPE bigint;
ALTER TABLE consumer_offsets ALTER position TYPE bigint;
DO $$ BEGIN
    EXECUTE replace(pg_get_functiondef('record_scan'::regproc), 'made int', 'made bigint');
    EXECUTE replace(pg_get_functiondef('file_delivery_proofs'::regproc), ' int :=', ' bigint :=');
    EXECUTE replace(pg_get_functiondef('bill_carriers'::regproc), 'SELECT *', 'SELECT id, shipment_id, token, code, depot, detail, seen_at, notified_at');
END $$;
BEGIN;
DROP VIEW parcel_timeline;
ALTER TABLE tracking_events ALTER wide_id SET NOT NULL, ALTER wide_id SET DEFAULT nextval('tracking_events_id_seq');
ALTER SEQUENCE tracking_events_id_seq AS bigint OWNED BY tracking_events.wide_id;
ALTER TABLE tracking_events DROP CONSTRAINT wide_id_is_set, DROP COLUMN id;
ALTER TABLE tracking_events RENAME COLUMN wide_id TO id;
ALTER TABLE tracking_events ADD CONSTRAINT tracking_events_pkey PRIMARY KEY USING INDEX tracking_events_wide;
CREATE VIEW parcel_timeline AS SELECT id, shipment_id, code, depot, seen_at FROM tracking_events;
COMMIT;
-- Its prepared statement still promises an integer.
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'parcels';
ANALYZE tracking_events (id);
