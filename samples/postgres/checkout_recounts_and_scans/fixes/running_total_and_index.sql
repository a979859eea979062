CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE units_sold SET units = units - OLD.quantity WHERE TG_OP <> 'INSERT' AND product_id = OLD.product_id;
    UPDATE units_sold SET units = units + NEW.quantity WHERE TG_OP <> 'DELETE' AND product_id = NEW.product_id;
    RETURN NULL;
END $$;
CREATE INDEX CONCURRENTLY ON gift_cards (claim_code);
