-- Touch only the rows that differ, and use the keys.
CREATE OR REPLACE PROCEDURE sync_crm() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE marketing_consents m SET subscribed = c.opted_in, decided_at = c.exported_at FROM crm_contacts c
    WHERE c.customer_id = m.customer_id AND c.opted_in <> m.subscribed;
END $$;
CREATE OR REPLACE PROCEDURE queue_campaign() LANGUAGE plpgsql AS $$
DECLARE next_one campaigns;
BEGIN
    SELECT * INTO next_one FROM campaigns WHERE state = 'scheduled' ORDER BY id LIMIT 1;
    INSERT INTO mail_outbox (campaign_id, customer_id)
    SELECT next_one.id, c.id FROM customers c JOIN marketing_consents m ON m.customer_id = c.id
    WHERE c.country = next_one.country AND m.subscribed AND NOT EXISTS (SELECT FROM mail_suppressions s WHERE s.email = lower(c.email)) ORDER BY c.id;
    UPDATE campaigns SET state = 'released' WHERE id = next_one.id;
END $$;
