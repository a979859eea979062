format: 1
engine: mysql
access: [readonly, managed]
category: cpu
difficulty: single
ticket: >
  The database machine for our refuse collections has had one processor flat out since Sunday, day and night, and
  the hosting bill is charged by use. Someone ended a connection yesterday, and it was quiet for under a minute.
accounts: [routing]
fault:
  - session: route-planner
    as: routing
    sql: SELECT GET_LOCK('route_planner_leader', 0)
  - session: route-planner-standby
    as: routing
    sql: SELECT GET_LOCK('route_planner_leader', -1)
    then: block
  # The job never stopped being due. Until the new estate was added, it found nothing to do.
  - sql: |
      INSERT INTO addresses SELECT 5000 + id, 4, concat(id, ' Kiln Meadow'), 'LN9 9ZX', NULL FROM addresses WHERE id <= 12;
      CREATE EVENT address_upkeep ON SCHEDULE EVERY 1 MINUTE DO CALL fill_grid_refs()
  - shell: |
      until [[ $(mysql --skip-column-names --execute "SELECT IS_USED_LOCK('fill_grid_refs') IS NOT NULL") == 1 ]]; do sleep 0.05; done
traffic:
  - {name: bin-day-lookup, sql: "SELECT r.weekday FROM addresses a JOIN rounds r ON r.id = a.round_id WHERE a.id = 412", pause: 0.2}
symptom:
  - kind: check
    name: endless jobs running
    sql: SELECT IS_USED_LOCK('fill_grid_refs') IS NOT NULL
    max: 0
  - kind: check
    name: endless jobs due to run
    sql: SELECT count(*) FROM information_schema.events WHERE status = 'ENABLED' AND event_definition LIKE '%fill_grid_refs%'
    max: 0
settle: 3
keep:
  sessions: [route-planner, route-planner-standby]
  checks:
    - name: scheduled jobs still run
      sql: SELECT @@event_scheduler
      rows: [["ON"]]
