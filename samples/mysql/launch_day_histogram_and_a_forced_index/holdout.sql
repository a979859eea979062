SELECT p.label, count(*) AS good_charges, sum(c.watt_hours) AS delivered
FROM chargers p JOIN charges c ON c.charger_id = p.id
WHERE p.stage = 'trial' AND c.outcome = 'completed'
GROUP BY p.label ORDER BY p.label;

SELECT started_at, watt_hours, outcome FROM driver_history WHERE driver_id = 2466 ORDER BY started_at;
