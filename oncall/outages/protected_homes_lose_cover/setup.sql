INSERT INTO priority_register (customer_id, code, valid_from, valid_to)
SELECT n, (ARRAY['MED_FRIDGE', 'MED_OXYGEN'])[1 + n / 42 % 2], date '2024-04-02' + n % 300, '2025-10-24' FROM generate_series(3039, 3300, 42) n;

CREATE TABLE meter_commands (
    id bigserial PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, mode text NOT NULL CHECK (mode IN ('credit', 'prepayment')),
    asked_on date NOT NULL, state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'held', 'sent')));
INSERT INTO meter_commands (customer_id, mode, asked_on, state)
SELECT n, CASE WHEN n % 3 = 0 THEN 'credit' ELSE 'prepayment' END, date '2025-05-06' + n % 120, 'sent' FROM generate_series(3441, 3599, 4) n;
CREATE FUNCTION hold_command() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.state := 'held';
    RETURN NEW;
END $$;
CREATE TRIGGER command_waits_for_a_visit BEFORE INSERT ON meter_commands FOR EACH ROW
    WHEN (NEW.mode = 'prepayment' AND is_protected(NEW.customer_id, NEW.asked_on)) EXECUTE FUNCTION hold_command();
CREATE PROCEDURE queue_mode_changes() LANGUAGE sql AS $$
    INSERT INTO meter_commands (customer_id, mode, asked_on)
    SELECT a.customer_id, 'prepayment', today() FROM arrears a
    WHERE a.pence < 50000 AND a.final_notice_on <= today() - 28 AND NOT EXISTS (SELECT FROM meter_commands c WHERE c.customer_id = a.customer_id) ORDER BY 1
$$;
GRANT SELECT, INSERT ON meter_commands TO collections;
GRANT USAGE ON SEQUENCE meter_commands_id_seq TO collections;
ANALYZE meter_commands;
