START TRANSACTION;
CREATE TEMPORARY TABLE claimed AS
SELECT s.id, s.member_id, IF(s.id IN (SELECT stay_id FROM stay_refunds), 0, s.bill_cents DIV 100 * s.points_per_euro) - l.points AS rest
FROM stay_credits s JOIN missing_stay_claims c USING (member_id, property_id, checked_out_on, bill_cents) JOIN points_ledger l ON l.claim_id = c.id
WHERE s.state = 'waiting';
UPDATE stay_credits s JOIN claimed c ON c.id = s.id SET s.state = 'credited' WHERE s.id NOT IN (SELECT stay_id FROM stay_refunds);
INSERT INTO points_ledger (member_id, kind, points, stay_id) SELECT member_id, 'correction', rest, id FROM claimed WHERE rest <> 0;
UPDATE stay_credits s JOIN stay_refunds r ON r.stay_id = s.id SET s.state = 'void' WHERE s.state = 'waiting';
COMMIT;
GRANT INSERT ON appdb.points_ledger TO loyalty_owner;
GRANT INSERT ON appdb.tier_history TO loyalty_owner;
