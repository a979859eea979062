format: 1
engine: postgres
access: [readonly, managed]
category: replication
difficulty: hard
ticket: >
  The report that we owe the city on our hire bikes has died part-way through on every try this week, and it is due
  on Friday. It takes up to ten minutes. A colleague says that he saw to it on Tuesday, but nothing has changed.
replica: true
settings: {hot_standby_feedback: on}
fault:
  - as: admin@replica
    shell: |
      set -e
      psql -c 'ALTER SYSTEM SET hot_standby_feedback = off' -c 'ALTER SYSTEM SET max_standby_streaming_delay = 600' -c 'SELECT pg_reload_conf()'
  # After a restart, no feedback from before the change can still be on its way to the slot.
  - shell: |
      set -e
      on-replica restart-server
      until [[ $(psql -Atc "SELECT xmin IS NULL AND state = 'streaming' FROM pg_replication_slots JOIN pg_stat_replication ON pid = active_pid") == t ]]; do sleep 0.05; done
  - {session: riders-map, as: app@replica, sql: "SELECT name, bikes_present FROM docks ORDER BY id"}
symptom: {kind: error, message: conflict with recovery}
settle: 3
keep:
  checks:
    - name: a report of ten minutes is safe from replay
      as: admin@replica
      sql: |
        SELECT current_setting('hot_standby_feedback')::boolean AND current_setting('wal_receiver_status_interval') <> '0'
            OR setting::int NOT BETWEEN 0 AND 599999
        FROM pg_settings WHERE name = 'max_standby_streaming_delay'
      rows: [[true]]
    - name: no query can hold the map back for more than fifteen minutes
      as: admin@replica
      sql: SELECT setting::int BETWEEN 0 AND 900000 FROM pg_settings WHERE name = 'max_standby_streaming_delay'
      rows: [[true]]
