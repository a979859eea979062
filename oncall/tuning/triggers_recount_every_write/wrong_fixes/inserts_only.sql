-- The services only insert, but Metering's tools also correct and remove entries.
CREATE INDEX CONCURRENTLY ON prepay_ledger (upper(voucher));
CREATE OR REPLACE FUNCTION keep_balance() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN UPDATE prepay_accounts SET balance_pence = balance_pence + NEW.pence WHERE meter_id = NEW.meter_id; END IF;
    RETURN NULL;
END $$;
