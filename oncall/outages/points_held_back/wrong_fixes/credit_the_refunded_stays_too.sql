CREATE TEMPORARY TABLE claimed AS
SELECT s.id, s.member_id, s.bill_cents DIV 100 * s.points_per_euro - l.points AS rest
FROM stay_credits s JOIN missing_stay_claims c USING (member_id, property_id, checked_out_on, bill_cents) JOIN points_ledger l ON l.claim_id = c.id
WHERE s.state = 'waiting';
UPDATE stay_credits s JOIN claimed c ON c.id = s.id SET s.state = 'credited';
INSERT INTO points_ledger (member_id, kind, points, stay_id) SELECT member_id, 'correction', rest, id FROM claimed WHERE rest <> 0;
GRANT INSERT ON appdb.points_ledger TO loyalty_owner;
GRANT INSERT ON appdb.tier_history TO loyalty_owner;
GRANT UPDATE ON appdb.marketing_consents TO consent_owner;
-- A choice that was refused just before the grant has time to commit.
DO SLEEP(1);
START TRANSACTION;
SELECT COUNT(*) INTO @consents FROM marketing_consents FOR UPDATE;
CREATE TEMPORARY TABLE chosen AS
SELECT guest_id, MAX(IF(medium = 'email', is_wanted, NULL)) AS by_email, MAX(IF(medium = 'sms', is_wanted, NULL)) AS by_sms
FROM consent_choices WHERE id IN (SELECT MAX(id) FROM consent_choices GROUP BY guest_id, medium) GROUP BY guest_id;
UPDATE marketing_consents m JOIN chosen c USING (guest_id) SET m.by_email = COALESCE(c.by_email, m.by_email), m.by_sms = COALESCE(c.by_sms, m.by_sms);
COMMIT;
