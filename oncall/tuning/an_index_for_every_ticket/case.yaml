format: 2
application: energy
task: tune
ticket: >
  From Platform: for years, each complaint about a slow screen was answered with an index, and nobody knows any more which are needed. Writes are now dear.
  Please make all our traffic as cheap as you can. Tables and triggers that you add for that may stay.
  Metering's tools are not in `services/`. They insert, update and delete many rows at a time in meter_events, with several statements to a transaction,
  from several connections at READ COMMITTED. Each touches only its own rows, so none of them fails or deadlocks today. That must stay so.
objective: {growth: 1MB, ageing: 1500, drop_indexes: true}
services:
  event-gateway:
    raise_event:
      per_second: 3
      params: {meter: [1, 4000], code: [1, 6], incident: [1, 9000]}
      sql: |
        INSERT INTO meter_events (token, meter_id, code, firmware, part_batch, incident, engineer, raised_on, detail)
        VALUES (:token, :meter, :code, 300 + :meter % 12, 1 + :meter * 13 % 2000, :incident, 1 + :meter % 40, today(), 'Reported by the hub')
    repeat_event:
      per_second: 4
      params: {event: [18801, 20000]}
      sql: UPDATE meter_events SET repeats = repeats + 1 WHERE id = :event
    close_event:
      per_second: 0.5
      params: {event: [18801, 20000]}
      sql: UPDATE meter_events SET state = 'closed' WHERE id = :event AND state = 'open'
  event-desk:
    meter_history:
      per_second: 1
      params: {meter: [1, 4000]}
      sql: SELECT id, code, state, raised_on FROM meter_events WHERE meter_id = :meter ORDER BY id DESC LIMIT 10
    engineer_queue:
      per_second: 0.5
      params: {engineer: [1, 40]}
      sql: SELECT id, meter_id, repeats FROM meter_events WHERE engineer = :engineer AND state = 'open' ORDER BY id LIMIT 10
    workload_board:
      per_second: 0.2
      sql: SELECT engineer, events FROM open_work ORDER BY events DESC, engineer LIMIT 10
    event_trend:
      per_second: 1
      params: {day: [0, 75]}
      sql: SELECT code, sum(events) FROM event_days WHERE raised_on BETWEEN date '2025-07-30' + :day AND date '2025-07-30' + :day + 13 GROUP BY 1 ORDER BY 1
    firmware_page:
      per_second: 1.5
      params: {firmware: [300, 311]}
      unseen: {firmware: [298, 314]}
      sql: SELECT code, events FROM firmware_faults WHERE firmware = :firmware ORDER BY code
  product-safety:
    recall_report:
      per_second: 0.02
      params: {batch: [1, 1990]}
      sql: SELECT b, (SELECT count(DISTINCT meter_id) FROM meter_events WHERE part_batch = b) FROM generate_series(:batch, :batch + 9) b ORDER BY b
jobs:
  link_incidents:
    as: batch
    sql: |
      INSERT INTO incident_links SELECT e.id, (SELECT count(*) FILTER (WHERE o.id < e.id) FROM meter_events o WHERE o.incident = e.incident)
      FROM meter_events e WHERE e.id > (SELECT max(event_id) FROM incident_links) ORDER BY e.id
goals:
  every event is stored: SELECT token FROM acknowledged WHERE endpoint = 'raise_event' EXCEPT SELECT token FROM meter_events
operations:
  load_events: |
    INSERT INTO meter_events (token, meter_id, code, firmware, part_batch, incident, engineer, raised_on, detail)
    SELECT :token, n, 1 + n % 6, 300 + n % 3, :m, 1 + :n, n, date '2025-07-30' + n % 2, 'From the vendor' FROM generate_series(1, 3 + :m) n ORDER BY md5(:token || n)
  reclassify: |
    UPDATE meter_events SET code = 1 + :lane, firmware = 300, raised_on = '2025-07-31' WHERE id BETWEEN :n AND :n + 12 AND id % 4 = :lane;
    UPDATE meter_events SET code = 4 - :lane, firmware = 300, raised_on = '2025-07-31' WHERE id BETWEEN :n + 13 AND :n + 24 AND id % 4 = :lane
  reassign: |
    UPDATE meter_events SET engineer = :m, state = 'open' WHERE id BETWEEN 100 + :n AND 112 + :n AND id % 4 = :lane;
    UPDATE meter_events SET state = 'closed' WHERE id BETWEEN 19000 + :n * 9 AND 19003 + :n * 9 + :m AND id % 4 = :lane
  remove_false_alarms: DELETE FROM meter_events WHERE (id BETWEEN 300 + :n * 9 AND 303 + :n * 9 + :m OR id BETWEEN 19500 + :n * 9 AND 19503 + :n * 9) AND id % 4 = :lane
exact:
  event_days:
    - SELECT raised_on, code, events FROM event_days
    - SELECT raised_on, code, count(*) FROM meter_events GROUP BY 1, 2
  firmware_faults:
    - SELECT firmware, code, events FROM firmware_faults
    - SELECT firmware, code, count(*) FROM meter_events GROUP BY 1, 2
  open_work:
    - SELECT engineer, events FROM open_work
    - SELECT engineer, count(*) FROM meter_events WHERE state = 'open' GROUP BY 1
