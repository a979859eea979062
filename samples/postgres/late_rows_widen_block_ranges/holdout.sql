SELECT buoy_id, count(*), max(wave_cm), round(avg(period_s), 1)
FROM observations WHERE taken_at >= '2025-01-22' AND taken_at < '2025-01-23'
GROUP BY buoy_id ORDER BY buoy_id;

SELECT buoy_id, count(*), max(wave_cm), round(avg(period_s), 1)
FROM observations WHERE taken_at >= '2025-04-28' AND taken_at < '2025-04-29'
GROUP BY buoy_id ORDER BY buoy_id;
