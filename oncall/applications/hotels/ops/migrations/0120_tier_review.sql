GRANT SELECT ON appdb.tiers TO loyalty_owner;
GRANT SELECT, INSERT ON appdb.tier_history TO loyalty_owner;
