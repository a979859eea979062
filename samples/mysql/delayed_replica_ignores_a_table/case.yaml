format: 1
engine: mysql
access: [readonly]
category: replication
difficulty: compound
ticket: >
  The screens at our coach stations don't show any of today's changes of bay, and passengers are waiting in the
  wrong place. They have also been quoting the old fares since last week's rise, so there are arguments at the
  ticket office, which charges the new ones.
replica: true
accounts: [screens]
fault:
  # The latest changes are taken back, and made again once the replica is in no state to apply them.
  - sql: |
      UPDATE fares SET pence = pence - 150 WHERE id % 3 > 0;
      UPDATE departures SET bay = bay - 10 WHERE bay > 10
  - as: admin@replica
    sql: |
      STOP REPLICA SQL_THREAD;
      CHANGE REPLICATION FILTER REPLICATE_IGNORE_TABLE = (appdb.fares);
      START REPLICA SQL_THREAD
  - shell: |
      set -euo pipefail
      position=$(mysql --skip-column-names --execute 'UPDATE fares SET pence = pence + 150 WHERE id % 3 > 0; SELECT @@gtid_executed')
      on-replica mysql --execute "
        DO WAIT_FOR_EXECUTED_GTID_SET('$position');
        STOP REPLICA SQL_THREAD;
        CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 86400;
        START REPLICA SQL_THREAD"
      mysql --execute 'UPDATE departures SET bay = bay + 10 WHERE id % 8 = 0'
  - session: station-screen
    as: screens@replica
    copies: 3
    sql: SELECT leaves_at, bay FROM departures WHERE route_id = 4 ORDER BY leaves_at LIMIT 6
symptom:
  - kind: check
    name: departures that differ on the replica
    shell: |
      rows() { "$@" --skip-column-names --execute 'SELECT id, bay FROM departures'; }
      comm -23 <(rows mysql | sort) <(rows on-replica mysql | sort) | wc -l
    max: 0
  - kind: check
    name: fares that differ on the replica
    shell: |
      rows() { "$@" --skip-column-names --execute 'SELECT id, pence FROM fares'; }
      comm -23 <(rows mysql | sort) <(rows on-replica mysql | sort) | wc -l
    max: 0
keep:
  sessions: [station-screen]
  checks:
    - name: the application can't write to the replica
      as: app@replica
      sql: DELETE FROM lost_property WHERE id = 1
      error: 1290
