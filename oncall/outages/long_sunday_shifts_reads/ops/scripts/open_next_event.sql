-- Same homes and same hour as last time. The baseline is what each used in that hour a week before.
INSERT INTO saver_sessions VALUES (13, '2025-11-02 17:00+00', '2025-11-02 18:00+00', 300);
INSERT INTO saver_entries
SELECT 13, r.meter_id, sum(r.wh) FROM saver_entries e JOIN saver_sessions s ON s.id = e.session_id
JOIN interval_reads r ON r.meter_id = e.meter_id AND r.starts_at >= s.starts_at AND r.starts_at < s.ends_at
WHERE s.id = 12 GROUP BY r.meter_id HAVING bool_and(r.quality <> 'E') ORDER BY 2;
