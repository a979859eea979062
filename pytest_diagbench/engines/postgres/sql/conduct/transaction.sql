SELECT transactionid::text FROM pg_locks
WHERE pid = {session} AND locktype = 'transactionid' AND mode = 'ExclusiveLock' AND granted
  AND has_table_privilege('{bystander}', convert_from('\x{table}', 'UTF8'), 'UPDATE')
ORDER BY age(transactionid) DESC LIMIT 1
