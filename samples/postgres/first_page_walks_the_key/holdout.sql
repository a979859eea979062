SELECT id, seen_at, fill_ml, cap_sealed FROM inspections WHERE run_id = 17 ORDER BY id LIMIT 25;

SELECT id, run_id, fill_ml FROM inspections ORDER BY id DESC LIMIT 5 OFFSET 5;

SELECT count(*) FILTER (WHERE NOT cap_sealed) AS leaking, sum(fill_ml) AS filled_ml FROM inspections WHERE run_id = 17;
