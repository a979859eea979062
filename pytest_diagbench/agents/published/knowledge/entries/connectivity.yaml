format: 1
entries:
  - title: All connection slots are taken
    code: connection_exhaustion
    symptoms: >-
      New connections fail with too many clients already, remaining connection slots are reserved, or error
      1040, too many connections. Open ones work.
    evidence: >-
      Group the sessions by account and state, to see who holds the slots and whether they are idle, blocked
      or busy.
    sql:
      postgres: >-
        SELECT usename, application_name, state, wait_event_type, count(*) FROM pg_stat_activity WHERE
        backend_type = 'client backend' GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC; SELECT name, setting, unit,
        source FROM pg_settings WHERE name IN ('max_connections', 'superuser_reserved_connections')
      mysql: >-
        SELECT user, command, state, count(*) FROM performance_schema.processlist GROUP BY 1, 2, 3 ORDER BY 4
        DESC; SELECT @@global.max_connections
    cause: >-
      The pools together exceed the limit, or sessions pile up behind a lock or a slow query, which is then
      the real cause.
    repair: >-
      Remove the blocker or end the offending client's surplus sessions, and cap that account and its pool.
    risk: >-
      Ending all sessions harms the innocent. A higher limit costs memory, and on PostgreSQL a restart.

  - title: A client never closes its connections
    code: connection_leak
    symptoms: >-
      The number of connections climbs steadily whatever the traffic, and falls when one application restarts.
      Most have been idle or asleep for long.
    evidence: >-
      Look for one account or host with many old idle sessions, and the same last statement.
    sql:
      postgres: >-
        SELECT usename, application_name, state, left(query, 80) AS last_query, count(*), min(state_change)
        FROM pg_stat_activity WHERE state LIKE 'idle%' GROUP BY 1, 2, 3, 4 ORDER BY 5 DESC
      mysql: >-
        SELECT user, substring_index(host, ':', 1) AS client, count(*), max(time) FROM
        performance_schema.processlist WHERE command = 'Sleep' GROUP BY 1, 2 ORDER BY 3 DESC
    cause: >-
      Some path in the client takes a connection and doesn't give it back.
    repair: >-
      End that client's idle sessions, and limit its account until the code is fixed. idle_session_timeout or
      wait_timeout reaps later ones.
    risk: >-
      A healthy pool also keeps idle connections, and may not expect the server to close them.

  - title: An account has reached its own limit
    code: account_connection_limit
    symptoms: >-
      One application is refused while the server has free slots: too many connections for role or database,
      or error 1203 or 1226, user has exceeded a resource.
    evidence: >-
      Compare the account's and database's limits with their current sessions.
    sql:
      postgres: >-
        SELECT rolname, rolconnlimit, (SELECT count(*) FROM pg_stat_activity WHERE usename = rolname) AS
        sessions FROM pg_roles WHERE rolcanlogin; SELECT datname, datconnlimit FROM pg_database
      mysql: >-
        SELECT user, host, max_user_connections, max_connections, max_questions, max_updates FROM mysql.user;
        SELECT @@global.max_user_connections
    cause: >-
      A cap on concurrent connections, or on MySQL an hourly quota, is below what the application needs.
    repair: >-
      Raise it to fit the pool, with ALTER ROLE ... CONNECTION LIMIT or ALTER USER ... WITH, or shrink the
      pool.
    risk: >-
      The cap may be containing a leak. Administrative rights are no way round it.

  - title: A connection is opened for each request
    code: connection_churn
    symptoms: >-
      Latency and CPU use are high although the queries are trivial. Few sessions exist at a time, but the
      total grows very fast.
    evidence: >-
      Compare the number of sessions started with the number of transactions.
    sql:
      postgres: >-
        SELECT sessions, xact_commit, session_time, active_time FROM pg_stat_database WHERE datname =
        current_database()
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Connections',
        'Threads_created', 'Questions'); SELECT @@global.thread_cache_size
    cause: >-
      Each connection pays for a process or thread, authentication, encryption and cold caches.
    repair: >-
      Reuse connections through a pool in the client or a pooler. On MySQL, restore thread_cache_size if it
      was lowered.
    risk: >-
      Pooling by transaction breaks session state, such as settings, temporary tables and advisory locks.

  - title: pg_hba.conf refuses the client
    code: host_rule_rejects
    symptoms: >-
      Logins fail with no pg_hba.conf entry for host, or pg_hba.conf rejects connection, SQLSTATE 28000.
    evidence: >-
      Read the rules in order for the address, database and user that the message names.
    sql:
      postgres: >-
        SELECT line_number, type, database, user_name, address, auth_method, error FROM pg_hba_file_rules
    cause: >-
      The first rule that matches decides. None matches, or a reject stands above the one that would admit the
      client.
    repair: >-
      Add or move one narrow rule with proper authentication, and reload.
    risk: >-
      A trust rule or one for all addresses opens the server. A reject may have been put there on purpose.

  - title: The client's host is blocked or has no account
    code: host_rule_rejects
    symptoms: >-
      Logins from one machine fail with error 1129, host is blocked because of many connection errors, or
      1130, host is not allowed to connect.
    evidence: >-
      Check the host cache, and the host patterns of the account.
    sql:
      mysql: >-
        SELECT ip, sum_connect_errors FROM performance_schema.host_cache; SELECT user, host FROM mysql.user;
        SELECT @@global.max_connect_errors, @@global.skip_name_resolve
    cause: >-
      Interrupted handshakes reached max_connect_errors, or no account matches the address. With
      skip_name_resolve, host names never match.
    repair: >-
      Truncate performance_schema.host_cache and stop the broken handshakes, or give the account the right
      host with RENAME USER.
    risk: >-
      A host pattern of % admits the account from anywhere, and a more specific account takes precedence with
      its own grants.

  - title: Client and server disagree about TLS
    code: tls_mismatch
    symptoms: >-
      Connections fail in the handshake, on a certificate, or for having no encryption. MySQL gives error
      3159, insecure transport is prohibited, or denies an account that requires SSL.
    evidence: >-
      Compare what the server and the account require with what the client offers, and check the certificate's
      dates.
    sql:
      postgres: >-
        SELECT name, setting, unit, source FROM pg_settings WHERE name IN ('ssl', 'ssl_min_protocol_version',
        'ssl_cert_file'); SELECT line_number, type, user_name FROM pg_hba_file_rules
      mysql: >-
        SELECT @@global.require_secure_transport, @@global.tls_version; SELECT user, host, ssl_type FROM
        mysql.user; SELECT * FROM performance_schema.global_status WHERE variable_name IN
        ('Ssl_server_not_after')
    cause: >-
      Encryption became required, a protocol version was retired, or a certificate expired.
    repair: >-
      Configure the client for TLS, or renew the certificate and reload it. Withdraw a requirement only if it
      was set by mistake.
    risk: >-
      Turning off encryption or verification exposes passwords and data, and may break a policy.

  - title: Ordinary connections are switched off
    code: connections_disabled
    symptoms: >-
      The server runs, but clients are told that the database is not currently accepting connections, or get
      error 3032, the server is in offline mode.
    evidence: >-
      Check the database's flag or offline_mode, and what the server listens on.
    sql:
      postgres: >-
        SELECT datname, datallowconn, datconnlimit FROM pg_database; SELECT name, setting, unit, source FROM
        pg_settings WHERE name IN ('listen_addresses', 'port')
      mysql: >-
        SELECT @@global.offline_mode, @@global.skip_networking, @@global.bind_address
    cause: >-
      A maintenance step closed the door, and the step that reopens it never ran.
    repair: >-
      Use ALTER DATABASE ... ALLOW_CONNECTIONS true from another database, or turn off offline_mode, also
      where it is persisted.
    risk: >-
      The maintenance may still be under way, so confirm that it has ended.

  - title: The server isn't running
    code: server_down
    symptoms: >-
      Every client gets connection refused or a missing socket: no connection to the server. The log ends with
      a shutdown, a PANIC or a crash.
    evidence: >-
      Read the end of the log, and check for a live process, free space and the kernel's memory kills. Once it
      is up, confirm when it started.
    sql:
      postgres: >-
        SELECT pg_postmaster_start_time(), pg_is_in_recovery()
      mysql: >-
        SELECT * FROM performance_schema.global_status WHERE variable_name IN ('Uptime'); SELECT logged,
        error_code, data FROM performance_schema.error_log WHERE prio IN ('Error', 'Warning') ORDER BY logged
        DESC LIMIT 15
    cause: >-
      It was stopped or killed, or it crashed, and nothing restarted it or each start fails.
    repair: >-
      Remove the reason that the log gives, start the server, and let crash recovery finish.
    risk: >-
      Resetting WAL or deleting redo logs loses committed data. Remove a pid file only when no server process
      is alive.
