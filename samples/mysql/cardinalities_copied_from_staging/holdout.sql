SELECT project_id, name, state, count(*) AS task_count, max(title) AS last_title, max(created_at) AS newest
FROM led_projects WHERE lead_id = 2744
GROUP BY project_id, name, state ORDER BY project_id, state;
