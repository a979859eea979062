SET tracker.member = '2';

SELECT split_part(name, ' ', 1) AS kind, count(*) AS total, count(*) FILTER (WHERE archived) AS archived
FROM projects WHERE tenant_id = 2
GROUP BY 1 ORDER BY 1;

SELECT lead_id, name FROM projects WHERE tenant_id = 2 AND name LIKE 'Support%' ORDER BY name, id LIMIT 10;
