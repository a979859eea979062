CREATE TEMPORARY TABLE claimed AS
SELECT s.id, s.member_id, s.bill_cents DIV 100 * s.points_per_euro - l.points AS rest
FROM stay_credits s JOIN missing_stay_claims c USING (member_id, property_id, checked_out_on, bill_cents) JOIN points_ledger l ON l.claim_id = c.id
WHERE s.state = 'waiting';
UPDATE stay_credits s JOIN claimed c ON c.id = s.id SET s.state = 'credited';
INSERT INTO points_ledger (member_id, kind, points, stay_id) SELECT member_id, 'correction', rest, id FROM claimed WHERE rest <> 0;
GRANT INSERT ON appdb.points_ledger TO loyalty_owner;
GRANT INSERT ON appdb.tier_history TO loyalty_owner;
