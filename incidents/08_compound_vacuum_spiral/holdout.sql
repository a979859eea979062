SELECT zone, speed_limit_kmh, scooter_id, battery_percent FROM live_map ORDER BY battery_percent, scooter_id LIMIT 50 OFFSET 400;

SELECT scooter_id, started_at, fare_cents FROM rides WHERE rider_id = 2871 ORDER BY started_at DESC;
