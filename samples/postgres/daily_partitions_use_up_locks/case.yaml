format: 1
engine: postgres
access: [readonly, managed]
category: memory
allow: [restart]
ticket: >
  Since we moved to a cheaper machine, the page with a beehive's whole history fails with something about memory,
  though the machine has plenty free. The page for a single day works.
settings:
  max_connections: 20
  superuser_reserved_connections: 3
  max_wal_senders: 2
  max_worker_processes: 2
fault:
  - shell: |
      echo "max_locks_per_transaction = '10'" >> "$DB_ROOT/etc/postgresql.conf"
      restart-server
  - session: scale-gateway
    as: app
    sql: SELECT label FROM hives WHERE id = 2
symptom: {kind: error, code: 53200}
keep:
  checks:
    - name: tomorrow's weighings have a place to go
      sql: INSERT INTO weighings VALUES (1, '2025-05-16', 9001, 41200, 34) RETURNING grams
      rows: [[41200]]
