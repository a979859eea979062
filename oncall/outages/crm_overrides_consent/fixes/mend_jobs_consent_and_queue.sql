CREATE OR REPLACE PROCEDURE sync_crm() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE marketing_consents m SET subscribed = c.opted_in, decided_at = c.decided_at FROM crm_contacts c
    WHERE c.customer_id = m.customer_id AND c.decided_at > m.decided_at AND (c.confirmed OR NOT c.opted_in);
END $$;
DO $$ BEGIN EXECUTE replace(pg_get_functiondef('queue_campaign'::regproc), 's.email', 'lower(s.email)'); END $$;
BEGIN;
LOCK consent_events IN SHARE MODE;
UPDATE marketing_consents m SET subscribed = d.subscribed, decided_at = d.at FROM (
    SELECT DISTINCT ON (customer_id) * FROM (
        SELECT customer_id, subscribed, at FROM consent_events UNION ALL SELECT customer_id, opted_in, decided_at FROM crm_contacts WHERE confirmed OR NOT opted_in) e
    ORDER BY customer_id, at DESC) d
WHERE d.customer_id = m.customer_id AND d.subscribed <> m.subscribed;
CREATE TEMP TABLE audience AS
SELECT k.id AS campaign_id, c.id AS customer_id FROM campaigns k JOIN customers c USING (country) JOIN marketing_consents m ON m.customer_id = c.id
WHERE k.state = 'paused' AND subscribed AND lower(email) NOT IN (SELECT lower(email) FROM mail_suppressions);
UPDATE mail_outbox SET state = 'cancelled'
WHERE state = 'queued' AND campaign_id IN (SELECT campaign_id FROM audience) AND (campaign_id, customer_id) NOT IN (TABLE audience);
INSERT INTO mail_outbox (campaign_id, customer_id) TABLE audience
ON CONFLICT (customer_id, campaign_id) DO UPDATE SET state = 'queued' WHERE mail_outbox.state = 'cancelled';
UPDATE campaigns SET state = 'released' WHERE state = 'paused';
COMMIT;
