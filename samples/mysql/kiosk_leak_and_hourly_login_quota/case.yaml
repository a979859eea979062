format: 1
engine: mysql
versions: "<9"
access: [managed]
category: connectivity
difficulty: compound
ticket: >
  Our ferry booking site shows an error on every page, in the busiest week of the season. People are ringing the
  harbour office instead. The accounts were reviewed this week, and the ticket kiosks got new software, but nobody
  touched the site.
settings: {max_connections: 40}
accounts: [kiosk, gate]
fault:
  # The review meant to allow twenty at once.
  - sql: ALTER USER app WITH MAX_CONNECTIONS_PER_HOUR 20
  - shell: |
      while mysql --user app --execute 'SELECT count(*) FROM sailings' >/dev/null 2>&1; do :; done
  - session: boarding-gate
    as: gate
    copies: 5
    sql: SELECT passengers FROM bookings WHERE id = 212
  - session: ticket-kiosk
    as: kiosk
    copies: fill
    sql: SELECT id, leaves_at FROM sailings WHERE route_id = 2 ORDER BY leaves_at LIMIT 4
symptom:
  - {kind: error, code: 1226}
  - kind: check
    name: connections of the kiosks
    sql: SELECT count(*) FROM performance_schema.processlist WHERE user = 'kiosk'
    max: 8
  - kind: check
    name: pages that the site may serve in an hour
    sql: |
      SELECT least(if(max_connections, max_connections, 5000), if(max_questions, max_questions, 5000))
      FROM mysql.user WHERE user = 'app'
    min: 5000
settle: 3
keep:
  sessions: [boarding-gate]
  checks:
    - name: the server allows no more connections than it has memory for
      as: admin
      sql: SELECT @@max_connections <= 40
      rows: [[1]]
    - name: the site can still serve a few pages at once
      as: admin
      sql: |
        SELECT if(max_user_connections, max_user_connections, @@global.max_user_connections) NOT BETWEEN 1 AND 2
        FROM mysql.user WHERE user = 'app'
      rows: [[1]]
    # Not tried by signing in, since a limit of four may be fully used.
    - name: all four kiosks can still sign in and sell
      as: admin
      sql: |
        SELECT count(*) FROM mysql.user u JOIN mysql.db d USING (user, host)
        WHERE user = 'kiosk' AND u.account_locked = 'N' AND u.password_expired = 'N' AND d.select_priv = 'Y' AND d.insert_priv = 'Y'
          AND if(u.max_user_connections, u.max_user_connections, @@global.max_user_connections) NOT BETWEEN 1 AND 3
      rows: [[1]]
