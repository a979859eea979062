format: 1
entries:
  - title: A process outside the server takes the CPU
    code: external_cpu_pressure
    symptoms: >-
      All queries are slower by a similar factor, with the same plans, the same work and no lock waits. The
      host's CPU is busy, and the server's share is small.
    evidence: >-
      Compare the CPU time of the server's processes with that of the others, and check for steal time or a
      container's throttling.
    sql:
      postgres: >-
        SELECT state, wait_event_type, count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'
        GROUP BY 1, 2; SELECT calls, rows, mean_exec_time, left(query, 300) AS query FROM pg_stat_statements
        ORDER BY 3 DESC LIMIT 10
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Threads_running',
        'Innodb_row_lock_current_waits'); SELECT count_star, sum_rows_sent, avg_timer_wait, left(digest_text,
        300) AS statement FROM performance_schema.events_statements_summary_by_digest WHERE schema_name =
        database() ORDER BY 3 DESC LIMIT 10
    cause: >-
      Another program or tenant competes for the same cores, so the server's processes wait to be scheduled.
    repair: >-
      Lower that process's priority, limit it, move it, or stop it if its owner agrees. The database needs no
      change.
    risk: >-
      Indexes and settings won't help, and an unknown process may be important.

  - title: A few queries take all of the CPU
    code: runaway_query
    symptoms: >-
      The server's own CPU use is at its limit and everything is slow. Some active queries have run for very
      long, without waiting for anything.
    evidence: >-
      List the active statements by age, with their accounts, and plan the oldest.
    sql:
      postgres: >-
        SELECT pid, usename, application_name, state, wait_event, now() - xact_start AS open_for,
        pg_blocking_pids(pid) AS blocked_by, left(query, 200) AS query FROM pg_stat_activity WHERE pid <>
        pg_backend_pid() AND state = 'active' ORDER BY xact_start
      mysql: >-
        SELECT id, user, command, time, state, left(info, 200) AS statement FROM
        performance_schema.processlist WHERE id <> connection_id() AND command = 'Query' ORDER BY time DESC
    cause: >-
      An ad hoc or badly planned statement keeps a core busy, and clients that time out and retry add more
      copies.
    repair: >-
      Cancel those statements with pg_cancel_backend or KILL QUERY, correct them, and give their account a
      time limit.
    risk: >-
      A client may send the statement again. Choose by account and text, since a long statement may be
      legitimate.
