SELECT 'database' AS kind, schema_name AS name, schema_name AS `database`, default_collation_name AS body,
       options NOT LIKE '%READ ONLY=1%' AS is_active
FROM information_schema.schemata JOIN information_schema.schemata_extensions USING (schema_name);

SELECT 'object' AS kind, 'plugin' AS variant, plugin_name AS name, plugin_status = 'ACTIVE' AS is_active
FROM information_schema.plugins WHERE plugin_library IS NOT NULL
UNION ALL SELECT 'object', 'tablespace', name, true FROM information_schema.innodb_tablespaces WHERE space_type = 'General'
UNION ALL SELECT 'object', 'undo tablespace', name, true FROM information_schema.innodb_tablespaces WHERE space_type = 'Undo';

SELECT 'object' AS kind, 'component' AS variant, component_urn AS name, '' AS body FROM mysql.component
UNION ALL SELECT 'object', 'loadable function', convert(name USING utf8mb4) COLLATE utf8mb4_bin, dl FROM mysql.func
UNION ALL SELECT 'object', 'server', server_name, convert(concat_ws(' ', wrapper, port, db, username, convert(host USING utf8mb3)) USING utf8mb4) COLLATE utf8mb4_bin FROM mysql.servers
UNION ALL SELECT 'object', 'table of', 'time zones', '' FROM (SELECT 1 FROM mysql.time_zone_name LIMIT 1) AS loaded;

SELECT 'object' AS kind, 'resource group' AS variant, resource_group_name AS name, resource_group_enabled AS is_active,
       concat('priority ', thread_priority) AS body
FROM information_schema.resource_groups;

SELECT 'replication' AS kind, 'receiver' AS variant, concat('of channel ', quote(channel_name)) AS name, service_state <> 'OFF' AS is_active
FROM performance_schema.replication_connection_status
UNION ALL
SELECT 'replication', 'applier', concat('of channel ', quote(channel_name)), service_state = 'ON'
FROM performance_schema.replication_applier_status;
