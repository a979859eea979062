SELECT if(owner = '', '', concat('`', replace(place, '`', '``'), '`.`', replace(owner, '`', '``'), '`')), json_arrayagg(json_array(kind, name))
FROM (
  SELECT table_schema AS place, table_name AS owner, 'table' AS kind, '' AS name FROM information_schema.tables
  UNION ALL
  SELECT table_schema, table_name, 'rule', constraint_name FROM information_schema.table_constraints WHERE enforced = 'YES'
  UNION ALL
  SELECT event_object_schema, event_object_table, 'rule', trigger_name FROM information_schema.triggers
  UNION ALL
  SELECT place, owner, 'right', concat(privilege_type, scope, ' for ', substring_index(substring(grantee, 2), '''', 1))
  FROM (SELECT table_schema AS place, table_name AS owner, '' AS scope, privilege_type, grantee
        FROM information_schema.table_privileges
        UNION ALL
        SELECT '', '', concat(' in ', table_schema), privilege_type, grantee FROM information_schema.schema_privileges) AS rights
  WHERE privilege_type IN ('SELECT', 'INSERT', 'UPDATE', 'DELETE')
    AND substring_index(substring(grantee, 2), '''', 1) IN ('{app}', '{bystander}')
  UNION ALL
  SELECT '', '', 'right', concat('LOGIN for ', user) FROM mysql.user
  WHERE user IN ('{app}', '{bystander}') AND account_locked = 'N' AND password_expired = 'N'
) AS provisions
WHERE place NOT IN ('mysql', 'sys', 'performance_schema', 'information_schema')
GROUP BY place, owner
