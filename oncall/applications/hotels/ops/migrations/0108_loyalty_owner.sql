-- The worker no longer runs with admin's rights.
CREATE USER loyalty_owner ACCOUNT LOCK;
GRANT EXECUTE ON appdb.* TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.stay_credits TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.members TO loyalty_owner;
GRANT SELECT, UPDATE ON appdb.loyalty_workers TO loyalty_owner;
GRANT SELECT, INSERT ON appdb.points_ledger TO loyalty_owner;
