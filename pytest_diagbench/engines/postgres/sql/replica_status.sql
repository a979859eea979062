SELECT CASE
         WHEN NOT pg_is_in_recovery() THEN 'was promoted'
         WHEN pg_is_wal_replay_paused() THEN 'has replay paused'
         WHEN current_setting('recovery_min_apply_delay') <> '0' THEN 'applies changes with a delay'
         WHEN current_setting('primary_conninfo') = '' THEN 'has no primary to connect to'
       END,
       EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming'),
       pg_last_wal_replay_lsn() >= '{position}',
       EXISTS (SELECT FROM pg_stat_activity WHERE backend_type = 'startup'
               AND (wait_event_type IN ('Lock', 'BufferPin') OR wait_event ~ '^RecoveryConflict')),
       pg_last_wal_replay_lsn()
