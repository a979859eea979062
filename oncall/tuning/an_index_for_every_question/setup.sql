CREATE TEMPORARY TABLE draws (n int PRIMARY KEY)
SELECT n, CRC32(SHA2(n, 224)) AS a, CRC32(SHA2(n, 256)) AS b FROM (SELECT (k.n - 1) * 4000 + i.n AS n FROM numbers k, numbers i WHERE k.n <= 3) series;

-- A thermostat numbers its readings, and takes one an hour.
CREATE TABLE climate_readings (id int AUTO_INCREMENT PRIMARY KEY, token char(20), room_id int NOT NULL, serial_no int NOT NULL, property_id int NOT NULL,
  taken_at datetime NOT NULL, tenths smallint NOT NULL, watt_hours int NOT NULL, mode enum('off', 'heat', 'cool', 'fault') NOT NULL);
INSERT INTO climate_readings (id, room_id, serial_no, property_id, taken_at, tenths, watt_hours, mode)
SELECT n, 1 + (n - 1) % 240, 1 + (n - 1) DIV 240, 1 + (n - 1) % 12, TIMESTAMP '2026-03-08 00:00:00' + INTERVAL 1 + (n - 1) DIV 240 HOUR, 170 + a % 90, b % 900,
       IF(a DIV 90 % 50 = 0, 'fault', ELT(1 + b DIV 900 % 3, 'off', 'heat', 'cool'))
FROM draws ORDER BY n;
ALTER TABLE climate_readings ADD UNIQUE KEY one_per_serial (room_id, serial_no), ADD KEY by_token (token), ADD KEY by_room (room_id), ADD KEY by_room_and_time (room_id, taken_at),
  ADD KEY by_property (property_id), ADD KEY by_time (taken_at), ADD KEY by_temperature (tenths, taken_at), ADD KEY by_energy (watt_hours), ADD KEY by_mode (mode);

CREATE TABLE thermostats (room_id int PRIMARY KEY, last_serial int NOT NULL, tenths smallint NOT NULL, watt_hours bigint NOT NULL, recent_peak smallint NOT NULL,
  KEY by_serial (last_serial), KEY by_temperature (tenths), KEY by_energy (watt_hours), KEY by_peak (recent_peak));
INSERT INTO thermostats SELECT room_id, MAX(serial_no), MAX(IF(serial_no = 50, tenths, 0)), SUM(watt_hours), MAX(IF(serial_no > 44, tenths, 0)) FROM climate_readings GROUP BY room_id;

CREATE TABLE door_events (id int AUTO_INCREMENT PRIMARY KEY, token char(20), property_id int NOT NULL, room_id int NOT NULL, card_id int NOT NULL,
  outcome enum('opened', 'expired', 'wrong_room') NOT NULL, battery_percent tinyint NOT NULL, reader varchar(24) NOT NULL);
INSERT INTO door_events (id, property_id, room_id, card_id, outcome, battery_percent, reader)
SELECT n, 1 + a % 12, 1 + a % 240, 1 + b % 2500, ELT(1 + GREATEST(CAST(b DIV 2500 % 20 AS SIGNED) - 17, 0), 'opened', 'expired', 'wrong_room'), 30 + a DIV 240 % 70,
       CONCAT('wardline-reader-', 1 + a % 240)
FROM draws ORDER BY n;
ALTER TABLE door_events ADD KEY by_token (token), ADD KEY by_property (property_id), ADD KEY by_room (room_id), ADD KEY by_room_and_card (room_id, card_id), ADD KEY by_card (card_id),
  ADD KEY by_outcome (outcome), ADD KEY by_battery (battery_percent), ADD KEY by_reader (reader, battery_percent);

CREATE VIEW energy_days AS
SELECT property_id, DATE(taken_at) AS day, COUNT(*) AS readings, SUM(watt_hours) AS watt_hours FROM climate_readings GROUP BY property_id, DATE(taken_at);

CREATE VIEW door_batteries AS
SELECT r.property_id, r.id AS room_id, e.battery_percent
FROM rooms r JOIN (SELECT room_id, MAX(id) AS id FROM door_events GROUP BY room_id) newest ON newest.room_id = r.id JOIN door_events e ON e.id = newest.id;

DELIMITER //
CREATE PROCEDURE report_climate(p_token char(20), p_room int, p_tenths smallint, p_watt_hours int)
BEGIN
  DECLARE v_hour int DEFAULT 1;
  DECLARE v_serial, v_property int;
  DECLARE v_peak smallint;
  WHILE v_hour <= 6 DO
    SELECT last_serial + 1 INTO v_serial FROM thermostats WHERE room_id = p_room FOR UPDATE;
    SELECT property_id INTO v_property FROM rooms WHERE id = p_room;
    INSERT INTO climate_readings (token, room_id, serial_no, property_id, taken_at, tenths, watt_hours, mode)
    VALUES (p_token, p_room, v_serial, v_property, TIMESTAMP '2026-03-08 00:00:00' + INTERVAL v_serial HOUR, p_tenths + v_hour, p_watt_hours, IF(p_tenths < 210, 'heat', 'cool'));
    UPDATE thermostats SET last_serial = v_serial, tenths = p_tenths + v_hour, watt_hours = watt_hours + p_watt_hours WHERE room_id = p_room;
    SET v_hour = v_hour + 1;
  END WHILE;
  SELECT MAX(tenths) INTO v_peak FROM climate_readings WHERE room_id = p_room AND v_serial - serial_no BETWEEN 0 AND 5;
  UPDATE thermostats SET recent_peak = v_peak WHERE room_id = p_room;
END//
DELIMITER ;

ANALYZE TABLE climate_readings, thermostats, door_events;
