-- Each with whether nobody has set it. Some are settings in all but name.
SELECT variable_name, variable_value, variable_source = 'COMPILED'
FROM performance_schema.global_variables JOIN performance_schema.variables_info USING (variable_name)
WHERE variable_name NOT IN ('gtid_executed', 'gtid_purged', 'gtid_owned', 'report_password')
UNION ALL
SELECT 'innodb_redo_log_enabled', variable_value, FALSE FROM performance_schema.global_status
WHERE variable_name = 'Innodb_redo_log_enabled'
UNION ALL
SELECT concat('setup_consumers:', name), if(enabled = 'YES', 'ON', 'OFF'), FALSE FROM performance_schema.setup_consumers
UNION ALL
SELECT concat('setup_instruments:', class), sum((enabled = 'YES') + (enabled = 'YES' AND timed <=> 'YES')), FALSE
FROM (SELECT substring_index(name, '/', if(name LIKE 'wait/%', 3, 1)) AS class, enabled, timed
      FROM performance_schema.setup_instruments) AS instruments GROUP BY class
UNION ALL
SELECT 'setup_actors', coalesce(group_concat(user, '@', host, '=', enabled, '/', history ORDER BY user, host), ''), FALSE
FROM performance_schema.setup_actors WHERE user <> 'diagbench'
UNION ALL
SELECT 'setup_objects',
       coalesce(group_concat(object_type, ' ', object_schema, '.', object_name, '=', enabled, '/', timed
                             ORDER BY object_type, object_schema, object_name), ''), FALSE
FROM performance_schema.setup_objects WHERE object_schema NOT IN ('mysql', 'performance_schema', 'information_schema')
UNION ALL
SELECT concat('optimizer_cost:', cost_name), round(coalesce(cost_value, default_value) / default_value, 3), FALSE
FROM mysql.server_cost WHERE default_value > 0
UNION ALL
SELECT concat('optimizer_cost:', cost_name), round(max(coalesce(cost_value, default_value) / default_value), 3), FALSE
FROM mysql.engine_cost WHERE default_value > 0 GROUP BY cost_name
