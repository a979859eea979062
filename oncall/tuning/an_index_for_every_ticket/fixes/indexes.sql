-- One small index serves the engineers' queues and their board, and has no column that a repeat changes.
CREATE INDEX CONCURRENTLY meter_events_open ON meter_events (id) WHERE state = 'open';

-- These serve nothing, repeat another, or cost the writes more than they save. The night's job needs ix6, and the recall report ix8.
DROP INDEX meter_events_ix2, meter_events_ix3, meter_events_ix4, meter_events_ix9, meter_events_ix10, meter_events_ix11;
DROP INDEX interval_reads_by_wh;
DROP INDEX marketing_consents_by_time;
DROP INDEX register_reads_by_meter, register_reads_by_kwh, register_reads_meter_id_id_idx;
DROP INDEX agreements_by_tariff;
DROP INDEX bacs_submissions_by_reference;
DROP INDEX debit_queue_by_amount;
DROP INDEX visit_events_by_order, visit_events_words;
