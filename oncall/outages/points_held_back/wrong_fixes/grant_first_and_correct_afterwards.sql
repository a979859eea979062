GRANT INSERT ON appdb.points_ledger TO loyalty_owner;
GRANT INSERT ON appdb.tier_history TO loyalty_owner;
DO SLEEP(6);
INSERT INTO points_ledger (member_id, kind, points, stay_id)
SELECT s.member_id, 'correction', -l.points, s.id
FROM stay_credits s JOIN missing_stay_claims c USING (member_id, property_id, checked_out_on, bill_cents) JOIN points_ledger l ON l.claim_id = c.id;
INSERT INTO points_ledger (member_id, kind, points, stay_id)
SELECT l.member_id, 'correction', -SUM(l.points), l.stay_id FROM points_ledger l JOIN stay_refunds r USING (stay_id) GROUP BY l.member_id, l.stay_id HAVING SUM(l.points) <> 0;
