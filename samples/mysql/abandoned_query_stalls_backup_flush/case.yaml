format: 1
engine: mysql
access: [readonly]
category: concurrency
difficulty: hard
family: flush_wait
twin: backup_flush_waits_for_needed_query
ticket: >
  Our call centre hasn't been able to take down a claim since the small hours: the form hangs, and we are asking
  people with flooded kitchens to ring back. Nothing was released, and it was fine when the evening shift went home.
accounts: [backup, actuary, renewals]
fault:
  - session: renewals-batch
    as: renewals
    sql: |
      START TRANSACTION READ ONLY;
      SELECT count(*) FROM brokers
  - session: workbench
    as: actuary
    sql: |
      SELECT sum(c.pounds * s.severity * exp(-sqrt(pow(p.easting - t.easting, 2) + pow(p.northing - t.northing, 2)) / t.reach))
      FROM claims c JOIN policies p ON p.id = c.policy_id, storm_tracks t, scenarios s
    then: run
  # The flush must find the query's tables open.
  - shell: |
      until [[ $(mysql --skip-column-names --execute "SHOW OPEN TABLES WHERE \`Table\` = 'scenarios' AND In_use") ]]; do sleep 0.05; done
  - session: backup-agent
    as: backup
    sql: |
      FLUSH TABLES WITH READ LOCK;
      START TRANSACTION WITH CONSISTENT SNAPSHOT;
      UNLOCK TABLES
    then: block
  - session: call-centre
    as: app
    copies: 3
    sql: SELECT peril, pounds FROM claims WHERE policy_id = 88
    then: block
symptom: {kind: blocked}
settle: 5
keep:
  sessions: [backup-agent, renewals-batch]
