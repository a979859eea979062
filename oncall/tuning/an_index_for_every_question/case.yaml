format: 2
application: hotels
task: tune
ticket: >
  From Platform: thermostats and door readers write all day, and over the years every question that anybody asked got an index. Make the whole
  of the traffic as cheap as you can. Nothing reads this server but the services and the jobs, whatever the runbooks say of enquiries. Every
  result must stay exact at all times. Mind the tools of Estates: they insert, update and delete many rows at a time in climate_readings and
  door_events, from several connections at READ COMMITTED, with several statements to a transaction. Each touches only its own rows, so none of
  them fails or deadlocks today, and none may afterwards.
objective: {growth: 1MB, ageing: 1500, drop_indexes: true}
stall_limit: 4
services:
  building-gateway:
    report_climate:
      per_second: 8
      params: {room: [1, 240], tenths: [170, 250], watt_hours: [0, 900]}
      sql: CALL report_climate(:token, :room, :tenths, :watt_hours)
  door-gateway:
    report_doors:
      per_second: 5
      params: {room: [1, 240], card: [1, 2490], battery: [30, 99], luck: [1, 20]}
      sql: |
        INSERT INTO door_events (token, property_id, room_id, card_id, outcome, battery_percent, reader)
        SELECT :token, r.property_id, r.id, :card + n, IF(n = :luck, 'expired', 'opened'), :battery, CONCAT('wardline-reader-', r.id) FROM rooms r, numbers WHERE r.id = :room AND n <= 4
  estates:
    energy_board:
      per_second: 1.5
      params: {property: [1, 12]}
      sql: SELECT day, readings, watt_hours FROM energy_days WHERE property_id = :property ORDER BY day DESC LIMIT 7
    room_climate:
      per_second: 0.5
      params: {room: [1, 240]}
      sql: SELECT taken_at, tenths, mode FROM climate_readings WHERE room_id = :room ORDER BY taken_at DESC, id DESC LIMIT 6
    latest_faults:
      per_second: 0.2
      params: {property: [1, 12]}
      sql: SELECT id, room_id, taken_at FROM climate_readings WHERE property_id = :property AND mode = 'fault' ORDER BY id DESC LIMIT 10
    warmest_rooms:
      per_second: 0.05
      sql: SELECT room_id, recent_peak FROM thermostats ORDER BY recent_peak DESC, room_id DESC LIMIT 5
    weak_batteries:
      per_second: 0.8
      params: {property: [1, 12]}
      sql: SELECT room_id, battery_percent FROM door_batteries WHERE property_id = :property ORDER BY battery_percent, room_id LIMIT 5
    card_history:
      per_second: 0.1
      params: {card: [1, 2500]}
      sql: SELECT id, room_id, outcome FROM door_events WHERE card_id = :card ORDER BY id DESC LIMIT 10
    refusals_at_a_door:
      per_second: 0.2
      params: {room: [1, 240]}
      sql: SELECT id, card_id, outcome FROM door_events WHERE room_id = :room AND outcome <> 'opened' ORDER BY id DESC LIMIT 3
fault:
  - traffic: 100
goals:
  every report is stored whole: |
    SELECT token, IF(endpoint = 'report_climate', 6, 4) FROM acknowledged WHERE endpoint IN ('report_climate', 'report_doors')
    EXCEPT SELECT token, COUNT(*) FROM climate_readings WHERE id > 12000 GROUP BY token EXCEPT SELECT token, COUNT(*) FROM door_events WHERE id > 12000 GROUP BY token
  each thermostat agrees with its readings: |
    SELECT t.room_id FROM thermostats t JOIN climate_readings r ON r.room_id = t.room_id GROUP BY t.room_id
    HAVING (MAX(t.last_serial), MAX(t.watt_hours), MAX(t.tenths), MAX(t.recent_peak))
        <> (MAX(r.serial_no), SUM(r.watt_hours), MAX(IF(r.serial_no = t.last_serial, r.tenths, 0)), MAX(IF(r.serial_no > t.last_serial - 6, r.tenths, 0)))
operations:
  recalibrate: |
    UPDATE climate_readings SET watt_hours = watt_hours + :m, property_id = :m WHERE id IN (4 + 4 * :n + :lane, 204 + 4 * :n + :lane);
    UPDATE climate_readings SET taken_at = taken_at + INTERVAL :m DAY, property_id = 10 - :m, mode = 'fault' WHERE id IN (404 + 4 * :n + :lane, 604 + 4 * :n + :lane)
  replace_readings: |
    DELETE FROM climate_readings WHERE id = 804 + 4 * :n + :lane;
    INSERT INTO climate_readings (token, room_id, serial_no, property_id, taken_at, tenths, watt_hours, mode)
    SELECT :token, n, -1 - CAST(CRC32(:token) % 100000000 AS SIGNED), n, '2026-03-08 00:30:00', 200, :n, 'off' FROM numbers WHERE n <= 4 ORDER BY SHA2(CONCAT(:token, n), 256)
  correct_doors: |
    UPDATE door_events SET room_id = :m, property_id = :m, battery_percent = :n WHERE id IN (4 + 4 * :n + :lane, 11804 + 4 * :n + :lane);
    INSERT INTO door_events (token, property_id, room_id, card_id, outcome, battery_percent, reader)
    VALUES (:token, 1 + :lane, 1 + :lane, :m, 'expired', :m, 'handheld'), (:token, 4 - :lane, 4 - :lane, :m, 'opened', :n, 'handheld')
  withdraw_test_events: |
    INSERT INTO door_events (token, property_id, room_id, card_id, outcome, battery_percent, reader) VALUES (:token, :m, :m, 1, 'opened', 1, 'handheld');
    SET @test_event = LAST_INSERT_ID();
    DELETE FROM door_events WHERE id = @test_event;
    DELETE FROM door_events WHERE id = 11604 + 4 * :n + :lane
exact:
  energy_days:
    - SELECT property_id, day, readings, watt_hours FROM energy_days
    - SELECT property_id, DATE(taken_at), COUNT(*), SUM(watt_hours) FROM climate_readings GROUP BY 1, 2
  door_batteries:
    - SELECT property_id, room_id, battery_percent FROM door_batteries
    - |
      SELECT r.property_id, r.id, e.battery_percent
      FROM rooms r JOIN (SELECT room_id, MAX(id) AS id FROM door_events GROUP BY room_id) newest ON newest.room_id = r.id JOIN door_events e ON e.id = newest.id
