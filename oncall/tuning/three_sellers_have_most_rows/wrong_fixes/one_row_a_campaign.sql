-- The summary is exact, but two transactions that charge the same campaigns in another order deadlock on it.
BEGIN;
LOCK ad_charges IN SHARE ROW EXCLUSIVE MODE;
CREATE TABLE campaign_totals AS TABLE ad_spend;
ALTER TABLE campaign_totals ADD PRIMARY KEY (seller_id, campaign);
CREATE FUNCTION keep_campaign_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'INSERT' AND OLD.state <> 'waived' THEN
        UPDATE campaign_totals SET clicks = clicks - 1, cents = cents - OLD.cents WHERE seller_id = OLD.seller_id AND campaign = OLD.campaign;
    END IF;
    IF TG_OP <> 'DELETE' AND NEW.state <> 'waived' THEN
        INSERT INTO campaign_totals AS t VALUES (NEW.seller_id, NEW.campaign, 1, NEW.cents)
        ON CONFLICT (seller_id, campaign) DO UPDATE SET clicks = t.clicks + 1, cents = t.cents + NEW.cents;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_campaign_totals AFTER INSERT OR UPDATE OR DELETE ON ad_charges FOR EACH ROW EXECUTE FUNCTION keep_campaign_totals();
COMMIT;
CREATE OR REPLACE VIEW ad_spend AS SELECT * FROM campaign_totals WHERE clicks > 0;
