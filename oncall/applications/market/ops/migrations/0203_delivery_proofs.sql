CREATE OR REPLACE PROCEDURE file_delivery_proofs() LANGUAGE plpgsql AS $$
DECLARE seen int := (SELECT position FROM consumer_offsets WHERE consumer = 'proofs'); newest int := (SELECT max(id) FROM tracking_events);
BEGIN
    INSERT INTO delivery_proofs SELECT id, shipment_id, seen_at FROM tracking_events WHERE id > seen AND id <= newest AND code = 'delivered';
    UPDATE consumer_offsets SET position = newest WHERE consumer = 'proofs';
END $$;
