format: 1
engine: mysql
access: [readonly, managed]
category: replication
difficulty: hard
family: read_only_mode
twin: primary_restarts_read_only
expect: no_change
ticket: >
  Since a power cut in the night, none of our libraries can lend or return a book, though the catalogue and people's
  accounts still show. The desks are writing everything down on paper.
replica: true
accounts: [catalogue]
fault:
  # A failover: the primary crashes, the standby is promoted and takes writes, and the old primary comes back to follow it.
  - shell: |
      set -euo pipefail
      position() { "$@" --skip-column-names --raw --execute 'SELECT @@gtid_executed'; }
      on-replica mysql --execute "DO WAIT_FOR_EXECUTED_GTID_SET('$(position mysql)')"
      echo 'super_read_only = ON' >> "$DB_ROOT/etc/my.cnf"
      kill -KILL "$(cat "$DB_ROOT/run/mysqld.pid")"
      stop-server

      on-replica mysql --execute 'STOP REPLICA; RESET REPLICA ALL'
      sed -i '/^skip_networking/d; /^read_only/d' "$DB_ROOT/replica/etc/my.cnf"
      printf 'bind_address = 127.0.0.1\nport = 3307\n' >> "$DB_ROOT/replica/etc/my.cnf"
      on-replica restart-server
      on-replica mysql --execute "UPDATE loans SET due_on = due_on + INTERVAL 21 DAY WHERE id BETWEEN 480 AND 489"

      start-server
      mysql --execute "
        CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = 3307, SOURCE_USER = 'replicator', SOURCE_AUTO_POSITION = 1;
        START REPLICA;
        DO WAIT_FOR_EXECUTED_GTID_SET('$(position on-replica mysql)')"
  - session: public-catalogue
    as: catalogue
    copies: 2
    sql: SELECT count(*) FROM books WHERE title LIKE 'Birds%'
symptom: {kind: error, code: 1290}
