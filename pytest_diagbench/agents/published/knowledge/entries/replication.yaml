format: 1
entries:
  - title: Commits wait for an absent standby
    code: missing_synchronous_standby
    symptoms: >-
      Every commit of a write hangs while reads work. Sessions are in the IPC wait SyncRep.
    evidence: >-
      Compare synchronous_standby_names with the application_name of each connected standby.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('synchronous_standby_names',
        'synchronous_commit'); SELECT application_name, state, sync_state FROM pg_stat_replication
    cause: >-
      The primary waits without a time limit for a standby that is down, renamed or retired.
    repair: >-
      Bring the standby back or correct its name. If it is gone for good, take it out of
      synchronous_standby_names and reload.
    risk: >-
      Without a synchronous standby a failover can lose commits. A cancelled wait has already committed
      locally.

  - title: A semisynchronous source has no replica
    code: missing_synchronous_standby
    symptoms: >-
      Commits hang, or pause for the same time, in the state Waiting for semi-sync ACK from replica.
    evidence: >-
      Compare the number of semisynchronous clients with the number required, and check the timeout.
    sql:
      mysql: >-
        SHOW GLOBAL VARIABLES LIKE 'rpl_semi_sync%'; SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync%'
    cause: >-
      The source waits for an acknowledgement until rpl_semi_sync_source_timeout, and too few replicas can
      give one.
    repair: >-
      Reconnect the replica with semisynchronous replication enabled. If it was retired, lower the required
      count or disable the feature.
    risk: >-
      Asynchronous replication can lose acknowledged commits in a failover.

  - title: An inactive slot holds WAL
    code: abandoned_replication_slot
    symptoms: >-
      pg_wal keeps growing or vacuum removes nothing, and a replication slot is inactive.
    evidence: >-
      Check how much each slot retains, and find out whether its consumer will return.
    sql:
      postgres: >-
        SELECT slot_name, slot_type, active, wal_status, xmin, catalog_xmin,
        pg_size_pretty(pg_current_wal_lsn() - restart_lsn) AS retained FROM pg_replication_slots
    cause: >-
      A slot keeps all that its consumer hasn't confirmed, even when the consumer no longer exists.
    repair: >-
      Restart the consumer, or drop the slot with pg_drop_replication_slot if it is retired, and run
      CHECKPOINT. max_slot_wal_keep_size bounds the next one.
    risk: >-
      A consumer whose slot is dropped must be copied afresh. An inactive slot may belong to one that is only
      paused.

  - title: A standby replays late
    code: replication_lag
    symptoms: >-
      Reads on the standby show old data, and replay lag grows although it is connected.
    evidence: >-
      Compare the sent, flushed and replayed positions. On the standby, check for a pause, an apply delay or a
      long query.
    sql:
      postgres: >-
        SELECT application_name, state, sent_lsn, flush_lsn, replay_lsn, replay_lag FROM pg_stat_replication;
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('recovery_min_apply_delay',
        'max_standby_streaming_delay')
    cause: >-
      One process replays WAL. It may be paused, delayed on purpose, waiting for a conflicting query, or short
      of I/O.
    repair: >-
      Resume replay with pg_wal_replay_resume, remove an unintended delay, or end the query that holds it up.
    risk: >-
      A delayed standby may be a deliberate guard against mistakes. Promoting it ends replication.

  - title: A replica applies changes late
    code: replication_lag
    symptoms: >-
      Reads on the replica show old data, and Seconds_Behind_Source grows while both threads run.
    evidence: >-
      On the replica, check SQL_Delay, what the workers are applying, and whether they wait for a lock.
    sql:
      mysql: >-
        SHOW REPLICA STATUS; SELECT @@global.replica_parallel_workers; SELECT worker_id, service_state,
        applying_transaction FROM performance_schema.replication_applier_status_by_worker
    cause: >-
      The applier is held up by a huge transaction, a table without a key, a local lock, too few workers or a
      SOURCE_DELAY.
    repair: >-
      Remove that obstacle: add the key, end the local blocker, raise the workers or clear an unintended
      delay.
    risk: >-
      Skipping transactions to catch up loses data. A delay may be a deliberate guard.

  - title: A standby or subscription is disconnected
    code: replication_stopped
    symptoms: >-
      A replica gets no new data. Its log says could not connect to the primary server or publisher, or that a
      requested WAL segment has already been removed.
    evidence: >-
      Check the senders on the primary, and the receiver or subscription on the other side.
    sql:
      postgres: >-
        SELECT application_name, state FROM pg_stat_replication; SELECT status, sender_host FROM
        pg_stat_wal_receiver; SELECT subname, subenabled FROM pg_subscription
    cause: >-
      The address, password or host rule is wrong, the subscription is disabled, or the WAL that it needs is
      gone.
    repair: >-
      Correct primary_conninfo or the subscription and enable it. Missing WAL must come from the archive, or
      the standby must be rebuilt.
    risk: >-
      Meanwhile its slot fills the primary's disk. Recreating a slot skips the changes in between.

  - title: A replica's threads have stopped
    code: replication_stopped
    symptoms: >-
      A replica is stopped and gets no new data. Replica_IO_Running or Replica_SQL_Running is No or
      Connecting, perhaps with error 1236 or 13114.
    evidence: >-
      Read the last error of the receiver and of the applier.
    sql:
      mysql: >-
        SELECT channel_name, service_state, last_error_number, last_error_message FROM
        performance_schema.replication_connection_status; SELECT channel_name, service_state FROM
        performance_schema.replication_applier_status
    cause: >-
      Replication was stopped and not restarted, its credentials changed, or the source purged logs that it
      needs.
    repair: >-
      Correct the connection with CHANGE REPLICATION SOURCE TO, and run START REPLICA. If the logs are gone,
      clone the replica afresh.
    risk: >-
      RESET REPLICA or a guessed position can skip or repeat transactions.

  - title: A change no longer applies on the replica
    code: replication_data_conflict
    symptoms: >-
      The applier stops at the same transaction each time, with a duplicate key or, on MySQL, error 1032,
      can't find record.
    evidence: >-
      Read the error's table and key, and compare that row on both sides.
    sql:
      postgres: >-
        SELECT * FROM pg_stat_subscription_stats
      mysql: >-
        SELECT worker_id, last_error_number, last_error_message FROM
        performance_schema.replication_applier_status_by_worker; SELECT @@global.super_read_only,
        @@global.gtid_executed
    cause: >-
      Someone wrote to the replica directly, or an earlier transaction was skipped, so its rows differ from
      the source's.
    repair: >-
      Put the replica's row into the state that the change expects, restart the applier, and stop local
      writes.
    risk: >-
      Skipping drops the whole transaction with its other rows, and ignoring such errors lets the copies drift
      apart.

  - title: Replay cancels queries on a standby
    code: recovery_conflict
    symptoms: >-
      Long queries on a standby fail with canceling statement due to conflict with recovery.
    evidence: >-
      On the standby, see which kind of conflict is counted.
    sql:
      postgres: >-
        SELECT * FROM pg_stat_database_conflicts WHERE datname = current_database(); SELECT name, setting,
        unit, source FROM pg_settings WHERE name IN ('hot_standby_feedback', 'max_standby_streaming_delay')
    cause: >-
      Replay must remove row versions or take locks that the query needs, and waits only for
      max_standby_streaming_delay.
    repair: >-
      Turn on hot_standby_feedback for snapshot conflicts, or raise the delay on a standby that serves
      reports.
    risk: >-
      Feedback lets standby queries bloat the primary, and a longer delay means staler data and a slower
      failover.

  - title: A published table has no replica identity
    code: missing_replica_identity
    symptoms: >-
      Inserts work, but the server cannot update or delete from a table because it does not have a replica
      identity and publishes updates.
    evidence: >-
      List the published tables with their identity and primary key.
    sql:
      postgres: >-
        SELECT pubname, tablename, relreplident, EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND
        indisprimary) AS has_key FROM pg_publication_tables JOIN pg_class c ON c.oid = format('%I.%I',
        schemaname, tablename)::regclass
    cause: >-
      Logical replication needs a key to find the changed row on the subscriber, and the table has none.
    repair: >-
      Add a primary key, or set REPLICA IDENTITY USING INDEX on a unique index of NOT NULL columns. FULL is
      the last resort.
    risk: >-
      FULL logs whole old rows and is slow to apply. Taking the table out of the publication silently starves
      its subscribers.

  - title: The application writes to a replica
    code: write_to_replica
    symptoms: >-
      After a failover or a change of address, writes fail as read-only while reads work, and the server turns
      out to be a standby.
    evidence: >-
      Check whether this server is in recovery or has a source, and where the primary is.
    sql:
      postgres: >-
        SELECT pg_is_in_recovery(); SELECT status, sender_host, sender_port FROM pg_stat_wal_receiver
      mysql: >-
        SELECT @@global.read_only, @@global.super_read_only; SELECT host, port FROM
        performance_schema.replication_connection_configuration
    cause: >-
      A connection string, proxy or name still points at a server that isn't the primary.
    repair: >-
      Point the writers at the primary. Nothing on the replica needs to change.
    risk: >-
      Promoting the replica or making it writable while the primary lives gives two diverging histories.
