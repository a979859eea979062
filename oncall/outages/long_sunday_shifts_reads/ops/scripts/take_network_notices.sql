-- After each list from the networks.
INSERT INTO power_cuts (reference, off_at, back_at)
SELECT reference, period_start(off_day, off_period), period_start(back_day, back_period) FROM network_notices ORDER BY reference
ON CONFLICT DO NOTHING;
