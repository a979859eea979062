CREATE OR REPLACE PROCEDURE queue_campaign() LANGUAGE plpgsql AS $$
DECLARE next_one campaigns;
BEGIN
    SELECT * INTO next_one FROM campaigns WHERE state = 'scheduled' ORDER BY id LIMIT 1;
    INSERT INTO mail_outbox (campaign_id, customer_id)
    SELECT next_one.id, c.id FROM customers c JOIN marketing_consents m ON m.customer_id = c.id
    WHERE c.country = next_one.country AND m.subscribed AND lower(c.email) NOT IN (SELECT lower(email) FROM mail_suppressions) ORDER BY c.id;
    UPDATE campaigns SET state = 'released' WHERE id = next_one.id;
END $$;
