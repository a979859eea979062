ALTER TABLE notifications ALTER event_id TYPE bigint;
ALTER TABLE delivery_proofs ALTER event_id TYPE bigint;
ALTER TABLE carrier_billing_scans ALTER id TYPE bigint;
ALTER TABLE consumer_offsets ALTER position TYPE bigint;
DO $$ BEGIN
    EXECUTE replace(pg_get_functiondef('record_scan'::regproc), 'made int', 'made bigint');
    EXECUTE replace(pg_get_functiondef('file_delivery_proofs'::regproc), ' int :=', ' bigint :=');
END $$;
BEGIN;
DROP VIEW parcel_timeline;
ALTER TABLE tracking_events ALTER id TYPE bigint;
ALTER SEQUENCE tracking_events_id_seq AS bigint;
CREATE VIEW parcel_timeline AS SELECT id, shipment_id, code, depot, seen_at FROM tracking_events;
COMMIT;
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'parcels';
