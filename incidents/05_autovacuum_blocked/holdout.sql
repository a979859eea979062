SELECT o.id, e.url, e.timeout_ms, o.attempts, o.body
FROM (SELECT * FROM outbox WHERE due_at <= '2025-03-10 09:06+00' ORDER BY due_at LIMIT 10 OFFSET 40) o
JOIN endpoints e ON e.id = o.endpoint_id
ORDER BY o.due_at;

SELECT count(*) AS failed, max(last_status) FROM dead_letters WHERE endpoint_id = 120;
