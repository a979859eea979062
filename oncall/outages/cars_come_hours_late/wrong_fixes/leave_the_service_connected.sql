RESET PERSIST time_zone;
SET GLOBAL time_zone = 'SYSTEM';
UPDATE transfers t LEFT JOIN agreed_pickups a ON a.transfer_id = t.id
SET t.needs_dispatch = TRUE,
    t.pickup_utc = COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE
WHERE t.pickup_utc <> COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE;
DO SLEEP(2);
