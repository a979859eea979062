-- An index stays only if it saves the reads more than it costs the writes. The unique key finds a room's readings.
ALTER TABLE climate_readings DROP KEY by_token, DROP KEY by_room, DROP KEY by_room_and_time, DROP KEY by_property, DROP KEY by_time, DROP KEY by_temperature, DROP KEY by_energy,
  DROP KEY by_mode, ADD KEY faults (mode, property_id);
ALTER TABLE thermostats DROP KEY by_serial, DROP KEY by_temperature, DROP KEY by_energy, DROP KEY by_peak;
ALTER TABLE door_events DROP KEY by_token, DROP KEY by_property, DROP KEY by_room_and_card, DROP KEY by_outcome, DROP KEY by_battery, DROP KEY by_reader;
ALTER TABLE key_cards DROP KEY by_room, DROP KEY by_holder, DROP KEY by_uid, DROP KEY by_encoder;
ALTER TABLE reservations DROP KEY guest_id;
ALTER TABLE transfers DROP KEY guest_id;
ALTER TABLE housekeeping_tasks DROP KEY room_id;
ALTER TABLE linen_moves DROP KEY property_id;
ALTER TABLE stay_credits DROP KEY member_id;
ALTER TABLE gift_card_entries DROP KEY card_id;
ALTER TABLE channel_messages DROP KEY ref;
ALTER TABLE city_ledger DROP KEY folio_id;
ALTER TABLE lock_commands DROP KEY request;
ALTER TABLE points_ledger DROP KEY stay_id;
CREATE INDEX scores ON guest_reviews (property_id, score);

-- One step back in the index for each of the hotel's rooms.
CREATE OR REPLACE ALGORITHM = MERGE VIEW door_batteries AS
SELECT r.property_id, r.id AS room_id, e.battery_percent
FROM rooms r STRAIGHT_JOIN door_events e ON e.id = (SELECT id FROM door_events FORCE INDEX (by_room) WHERE room_id = r.id ORDER BY room_id DESC, id DESC LIMIT 1);

CREATE TABLE energy_totals (property_id int, day date, slot smallint, readings int NOT NULL, watt_hours bigint NOT NULL, PRIMARY KEY (property_id, day, slot));

DELIMITER //
-- A connection writes only to the rows of the lowest slot that it can lease. So none waits for another, and a lone writer adds no rows.
CREATE FUNCTION own_slot(p_summary varchar(30)) RETURNS smallint NO SQL
BEGIN
  DECLARE v_slot smallint DEFAULT 0;
  WHILE NOT GET_LOCK(CONCAT(p_summary, ' slot ', v_slot), 0) DO
    SET v_slot = v_slot + 1;
  END WHILE;
  RETURN v_slot;
END//
CREATE PROCEDURE add_energy(p_sign int, p_property int, p_taken_at datetime, p_watt_hours int)
  INSERT INTO energy_totals VALUES (p_property, DATE(p_taken_at), own_slot('energy'), p_sign, p_sign * p_watt_hours)
  ON DUPLICATE KEY UPDATE readings = readings + p_sign, watt_hours = watt_hours + p_sign * p_watt_hours//

-- The summary is filled and its triggers made under one lock, so that no write falls between.
LOCK TABLES climate_readings WRITE, energy_totals WRITE//
INSERT INTO energy_totals SELECT property_id, DATE(taken_at), 0, COUNT(*), SUM(watt_hours) FROM climate_readings GROUP BY 1, 2//
CREATE TRIGGER count_new_reading AFTER INSERT ON climate_readings FOR EACH ROW CALL add_energy(1, NEW.property_id, NEW.taken_at, NEW.watt_hours)//
CREATE TRIGGER count_erased_reading AFTER DELETE ON climate_readings FOR EACH ROW CALL add_energy(-1, OLD.property_id, OLD.taken_at, OLD.watt_hours)//
CREATE TRIGGER count_changed_reading AFTER UPDATE ON climate_readings FOR EACH ROW
BEGIN
  CALL add_energy(-1, OLD.property_id, OLD.taken_at, OLD.watt_hours);
  CALL add_energy(1, NEW.property_id, NEW.taken_at, NEW.watt_hours);
END//
UNLOCK TABLES//

-- One look at the thermostat, one insert and one update. The last six readings are the new ones, so their peak is known.
DROP PROCEDURE report_climate//
CREATE PROCEDURE report_climate(p_token char(20), p_room int, p_tenths smallint, p_watt_hours int)
BEGIN
  DECLARE v_serial, v_property int;
  DECLARE v_start datetime;
  DECLARE v_mode varchar(4) DEFAULT IF(p_tenths < 210, 'heat', 'cool');
  SELECT last_serial INTO v_serial FROM thermostats WHERE room_id = p_room FOR UPDATE;
  SELECT property_id INTO v_property FROM rooms WHERE id = p_room;
  SET v_start = TIMESTAMP '2026-03-08 00:00:00' + INTERVAL v_serial HOUR;
  INSERT INTO climate_readings (token, room_id, serial_no, property_id, taken_at, tenths, watt_hours, mode) VALUES
    (p_token, p_room, v_serial + 1, v_property, v_start + INTERVAL 1 HOUR, p_tenths + 1, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 2, v_property, v_start + INTERVAL 2 HOUR, p_tenths + 2, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 3, v_property, v_start + INTERVAL 3 HOUR, p_tenths + 3, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 4, v_property, v_start + INTERVAL 4 HOUR, p_tenths + 4, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 5, v_property, v_start + INTERVAL 5 HOUR, p_tenths + 5, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 6, v_property, v_start + INTERVAL 6 HOUR, p_tenths + 6, p_watt_hours, v_mode);
  UPDATE thermostats SET last_serial = v_serial + 6, tenths = p_tenths + 6, watt_hours = watt_hours + 6 * p_watt_hours, recent_peak = p_tenths + 6 WHERE room_id = p_room;
END//
DELIMITER ;

CREATE OR REPLACE VIEW energy_days AS
SELECT property_id, day, CAST(SUM(t.readings) AS SIGNED) AS readings, SUM(t.watt_hours) AS watt_hours FROM energy_totals t GROUP BY property_id, day HAVING SUM(t.readings) > 0;
