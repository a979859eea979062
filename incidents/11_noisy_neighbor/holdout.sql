SELECT a.starts_at, p.family_name, a.minutes
FROM appointments a JOIN patients p ON p.id = a.patient_id
WHERE a.starts_at >= '2025-01-14' AND a.starts_at < '2025-01-15' AND a.clinic_id = 9
ORDER BY a.starts_at;
SELECT * FROM clinic_totals ORDER BY town;
