-- MET-192
SELECT meter_id, count(*) AS half_hours FROM interval_reads WHERE quality = 'E' GROUP BY 1 ORDER BY 1;
