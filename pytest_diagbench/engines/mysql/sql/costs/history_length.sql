-- Only on a levelled server does the length fall at once.
SELECT count > 1 AND @@innodb_purge_rseg_truncate_frequency = 1
FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len'
