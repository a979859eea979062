-- The season's scans, so that a rewrite of the table takes long.
INSERT INTO tracking_events (shipment_id, token, code, depot, detail, seen_at, notified_at)
SELECT 251 + n / 8, 'edi-' || 6000000 + n, (ARRAY['collected', 'in_transit', 'at_depot', 'out_for_delivery'])[1 + n / 2 % 4], (ARRAY['Bremen', 'Kassel', 'Leipzig', 'Lille', 'Lyon', 'Tilburg', 'Zwolle'])[1 + n % 7],
       'Scanned at gate ' || 1 + n % 40 || ', weighed, measured and loaded on route ' || 100 + n % 800 || ', '
       || (ARRAY['packaging undamaged, label readable', 'Verpackung unbeschaedigt, Etikett lesbar', 'emballage intact, etiquette lisible', 'verpakking onbeschadigd, label leesbaar'])[1 + n % 4],
       now() - interval '1 day' + n * interval '1 s', now() - interval '1 h' FROM generate_series(1, 95000) n;
UPDATE consumer_offsets SET position = (SELECT max(id) FROM tracking_events);
SELECT pg_stat_force_next_flush();
VACUUM ANALYZE tracking_events, consumer_offsets;
