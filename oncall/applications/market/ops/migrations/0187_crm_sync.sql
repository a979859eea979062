CREATE OR REPLACE PROCEDURE sync_crm() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE marketing_consents m SET subscribed = c.opted_in, decided_at = c.decided_at FROM crm_contacts c
    WHERE c.customer_id = m.customer_id AND c.decided_at > m.decided_at AND (c.confirmed OR NOT c.opted_in);
END $$;
