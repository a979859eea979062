SELECT p.called_at, p.street_id, p.passengers
FROM (SELECT id FROM pickups ORDER BY called_at LIMIT 5 OFFSET 5) longest
JOIN pickups p ON p.id = longest.id
ORDER BY p.called_at;
