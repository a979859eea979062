SELECT q.id, q.ordered_at, d.name, d.station, q.quantity, q.note
FROM (SELECT id FROM kitchen_queue WHERE restaurant_id = 3 ORDER BY ordered_at LIMIT 8 OFFSET 40) oldest
JOIN kitchen_queue q ON q.id = oldest.id
JOIN dishes d ON d.id = q.dish_id
ORDER BY q.ordered_at;

SELECT name, price_cents FROM dishes WHERE id = 133;
