CREATE OR REPLACE PROCEDURE bill_carriers() LANGUAGE plpgsql AS $$
DECLARE seen bigint := (SELECT position FROM consumer_offsets WHERE consumer = 'billing'); newest bigint := (SELECT max(id) FROM tracking_events);
BEGIN
    INSERT INTO carrier_billing_scans SELECT * FROM tracking_events WHERE id > seen AND id <= newest AND code = 'sorted';
    UPDATE consumer_offsets SET position = newest WHERE consumer = 'billing';
END $$;
