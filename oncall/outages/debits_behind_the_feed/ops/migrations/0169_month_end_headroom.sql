-- PAY-693
ALTER TABLE debit_queue SET (autovacuum_vacuum_scale_factor = 0.05);
ALTER SEQUENCE debit_queue_id_seq CACHE 5000;
