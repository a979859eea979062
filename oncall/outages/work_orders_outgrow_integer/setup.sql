-- Years of our own crews' reports.
DROP INDEX visit_events_words;
INSERT INTO visit_events (visit_id, contractor_id, work_order, kind, note)
SELECT 10000 + n / 3, 1, 100000 + n / 3, (ARRAY['on_route', 'on_site', 'completed'])[1 + n % 3],
    concat_ws(' ', 'Seals', 'S' || n * 7 % 9973 || '-K' || n % 811 || '-R' || n % 97 || ',', 'tails', 'T' || n % 389 || '-L' || n % 61 || '-N' || n % 53 || '.',
        (ARRAY['Cut-out re-fused, back-board re-fixed, earth-bond re-made.', 'Off-peak time-switch re-set, two-rate dials cross-checked.', 'In-home display re-paired, comms-hub power-cycled twice.'])[1 + n % 3],
        (ARRAY['Live-neutral polarity re-tested, loop-impedance in-range.', 'Meter-box door re-hung, tamper-proof screws re-torqued.', 'Pre-pay key re-issued, top-up walk-through given.', 'Three-phase rotation double-checked, no-load creep ruled-out.'])[1 + n % 4],
        (ARRAY['Follow-up call-back booked, leave-behind card signed-off.', 'Hi-vis worn, lock-off kit used, risk-form filled-in.', 'Before-and-after photos uploaded, read-back re-confirmed.', 'Drop-off at depot, old-style unit bar-coded.', 'Side-gate re-locked, key-safe code re-used.'])[1 + n % 5])
FROM generate_series(1, 78000) n;
CREATE INDEX visit_events_words ON visit_events USING gin (to_tsvector('english', note)) WITH (fastupdate = off);
SELECT pg_stat_force_next_flush();
VACUUM ANALYZE visit_events;
