SELECT DISTINCT u.user FROM mysql.user u
WHERE u.account_locked = 'N' AND u.alter_priv = 'N' AND u.user <> ''
  AND NOT EXISTS (SELECT 1 FROM mysql.db d WHERE d.user = u.user AND {0} LIKE d.db AND d.alter_priv = 'Y')
  AND NOT EXISTS (SELECT 1 FROM mysql.tables_priv t
                  WHERE (t.user, t.db, t.table_name) = (u.user, {0}, {1}) AND find_in_set('Alter', t.table_priv))
ORDER BY 1
