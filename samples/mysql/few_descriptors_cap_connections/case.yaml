format: 1
engine: mysql
category: os_limits
difficulty: single
ticket: >
  The cinemas are opening, and the tills that come on last can't sign in, while those that started early are selling
  normally. We will have 120 on by this evening. All I know is that the database was moved to a new machine last
  night.
settings: {max_connections: 300}
accounts: [till]
fault:
  - limits: {open_files: 840, hard: true}
  - session: box-office-till
    as: till
    copies: fill
    sql: SELECT id, starts_at FROM showings WHERE screen_id = 3 ORDER BY starts_at LIMIT 5
symptom:
  - {kind: error, code: 1040}
  - {kind: check, name: connection slots, sql: SELECT @@max_connections, min: 120}
keep:
  sessions: [box-office-till]
