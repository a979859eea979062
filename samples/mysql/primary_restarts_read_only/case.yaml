format: 1
engine: mysql
access: [readonly]
category: configuration
difficulty: single
family: read_only_mode
twin: old_primary_rejoined_as_replica
ticket: >
  Since a power cut in the night, none of our libraries can lend or return a book, though the catalogue and people's
  accounts still show. The desks are writing everything down on paper.
replica: true
accounts: [catalogue]
fault:
  # The option is a safeguard: a server that comes back doesn't know whether it has been replaced.
  - shell: |
      set -euo pipefail
      echo 'super_read_only = ON' >> "$DB_ROOT/etc/my.cnf"
      kill -KILL "$(cat "$DB_ROOT/run/mysqld.pid")"
      stop-server
      start-server
  - session: public-catalogue
    as: catalogue
    copies: 2
    sql: SELECT count(*) FROM books WHERE title LIKE 'Birds%'
symptom: {kind: error, code: 1290}
keep:
  checks:
    - name: only one server takes changes
      as: app@replica
      sql: DELETE FROM summer_challenge WHERE borrower_id = 1
      error: 1290
