-- MET-187
CREATE OR REPLACE FUNCTION period_start(day date, period int) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS $$
    SELECT (day + (period - 1) * interval '30 minutes') AT TIME ZONE 'Europe/London'
$$;
CREATE OR REPLACE PROCEDURE refresh_usage() LANGUAGE sql AS $$
    WITH taken AS (DELETE FROM stale_usage RETURNING meter_id, day),
    spans AS (SELECT meter_id, day, period_start(day, 1) AS opens, period_start(day, 49) AS closes FROM taken)
    INSERT INTO daily_usage
    SELECT s.meter_id, s.day, (SELECT sum(r.wh) FROM interval_reads r WHERE r.meter_id = s.meter_id AND r.starts_at >= s.opens AND r.starts_at < s.closes)
    FROM spans s
    ON CONFLICT (meter_id, day) DO UPDATE SET wh = excluded.wh
$$;
