format: 1
engine: postgres
category: connectivity
difficulty: compound
ticket: >
  Four of our ten box office tills signed in this morning, and the rest say "cannot reach the database". The four
  are selling as fast as they can, but we need all ten by noon.
settings: {max_connections: 40}
accounts: [signage, settlement]
fault:
  - sql: ALTER ROLE app CONNECTION LIMIT 4
  - session: card-settlement
    as: settlement
    sql: SELECT sum(pence) FROM tickets WHERE paid_by = 'card'
  - session: till
    as: app
    copies: 4
    sql: SELECT seat FROM tickets WHERE screening_id = 17 ORDER BY seat
  - session: foyer-screen
    as: signage
    copies: fill
    sql: SELECT title, starts_at FROM screenings JOIN films ON films.id = film_id ORDER BY starts_at LIMIT 8
symptom:
  - {kind: error, message: too many connections for role}
  - kind: check
    name: further tills that could sign in
    sql: |
      SELECT least(
        current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - count(*) + 2,
        (SELECT nullif(rolconnlimit, -1) FROM pg_roles WHERE rolname = 'app') - count(*) FILTER (WHERE usename = 'app'))
      FROM pg_stat_activity WHERE backend_type = 'client backend'
    min: 6
settle: 1
keep:
  sessions: [till, card-settlement]
  checks:
    # Not a login, since a repair may leave the screens at a limit of their own.
    - name: the foyer screens can connect again and read the programme
      as: admin
      sql: |
        SELECT rolcanlogin AND rolconnlimit <> 0 AND has_database_privilege(oid, current_database(), 'CONNECT')
           AND has_table_privilege(oid, 'screenings', 'SELECT') AND has_table_privilege(oid, 'films', 'SELECT')
        FROM pg_roles WHERE rolname = 'signage'
      rows: [[true]]
