CREATE OR REPLACE FUNCTION period_start(day date, period int) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT (day::timestamp AT TIME ZONE 'Europe/London') + (period - 1) * interval '30 minutes'
$$;
DO $$ BEGIN EXECUTE replace(pg_get_functiondef('refresh_usage'::regproc), 'period_start(day, 49)', 'period_start(day + 1, 1)'); END $$;

BEGIN;
LOCK hh_deliveries IN SHARE MODE;
CREATE TEMPORARY TABLE due AS
SELECT d.meter_id, d.day, period_start(d.day, u.period::int) AS starts_at, coalesce(o.wh, u.v) AS wh, CASE WHEN o.wh IS NULL THEN d.quality ELSE 'M' END AS quality
FROM (SELECT DISTINCT ON (meter_id, day) * FROM hh_deliveries WHERE day >= '2025-10-26' ORDER BY meter_id, day, quality = 'A' DESC, id DESC) d
CROSS JOIN unnest(d.wh) WITH ORDINALITY u (v, period)
LEFT JOIN read_overrides o ON (o.meter_id, o.day, o.period) = (d.meter_id, d.day, u.period);
UPDATE interval_reads r SET wh = due.wh, quality = due.quality FROM due
WHERE (r.meter_id, r.starts_at) = (due.meter_id, due.starts_at) AND (r.wh, r.quality) <> (due.wh, due.quality);
INSERT INTO stale_usage SELECT DISTINCT meter_id, day FROM due ON CONFLICT DO NOTHING;
COMMIT;

INSERT INTO saver_rewards (session_id, meter_id, kind, pence)
SELECT e.session_id, e.meter_id, 'top_up', earned - had - advanced
FROM saver_entries e JOIN saver_sessions s ON s.id = e.session_id JOIN hh_meters m ON m.id = e.meter_id,
LATERAL (SELECT greatest(0, e.baseline_wh - sum(wh)) * s.pence_per_kwh / 1000 AS earned FROM interval_reads r
         WHERE r.meter_id = e.meter_id AND r.starts_at >= s.starts_at AND r.starts_at < s.ends_at) a,
LATERAL (SELECT sum(pence) AS had FROM saver_rewards w WHERE (w.session_id, w.meter_id) = (e.session_id, e.meter_id)) b,
LATERAL (SELECT coalesce(sum(pence), 0) AS advanced FROM goodwill_payments g
         WHERE g.customer_id = m.customer_id AND g.state = 'paid' AND g.about = 'saver session ' || s.id) c
WHERE earned > had + advanced ORDER BY 1, 2;

UPDATE saver_entries e SET baseline_wh = (
    SELECT sum(wh) FROM interval_reads r, saver_sessions s WHERE s.id = 12 AND r.meter_id = e.meter_id AND r.starts_at >= s.starts_at AND r.starts_at < s.ends_at)
WHERE session_id = 13;

UPDATE power_cuts c SET off_at = period_start(off_day, off_period), back_at = period_start(back_day, back_period)
FROM network_notices n WHERE n.reference = c.reference AND c.timed_by = 'network';
