SELECT id, film_id, queued_at FROM work_queue WHERE tongue = 'de' ORDER BY queued_at, id LIMIT 3 OFFSET 30;
SELECT id, film_id, queued_at FROM work_queue WHERE tongue = 'fr' ORDER BY queued_at, id LIMIT 3 OFFSET 30;
SELECT id, film_id, queued_at FROM work_queue WHERE tongue = 'es' ORDER BY queued_at, id LIMIT 3 OFFSET 30;
