-- An index stays only if it saves the reads more than it costs the writes.
ALTER TABLE thermostats DROP KEY by_serial, DROP KEY by_temperature, DROP KEY by_energy, DROP KEY by_peak;
ALTER TABLE key_cards DROP KEY by_room, DROP KEY by_holder, DROP KEY by_uid, DROP KEY by_encoder;
ALTER TABLE reservations DROP KEY guest_id;
ALTER TABLE transfers DROP KEY guest_id, DROP KEY needs_dispatch;
ALTER TABLE housekeeping_tasks DROP KEY room_id;
ALTER TABLE linen_moves DROP KEY property_id;
ALTER TABLE stay_credits DROP KEY member_id;
ALTER TABLE points_ledger DROP KEY member_id, DROP KEY stay_id;
ALTER TABLE channel_messages DROP KEY ref;
ALTER TABLE city_ledger DROP KEY folio_id;
ALTER TABLE lock_commands DROP KEY request;
ALTER TABLE repair_tickets DROP KEY by_trouble;

-- The new indexes give rows in the order wanted, so nothing sorts. All but by_property_and_mode also hold every column that their queries read.
-- The two busiest tables are rebuilt online, which gives back the space of the dropped indexes.
ALTER TABLE guest_reviews ADD KEY scores (property_id, score);
ALTER TABLE climate_readings DROP KEY by_token, DROP KEY by_room, DROP KEY by_room_and_time, DROP KEY by_property, DROP KEY by_time, DROP KEY by_temperature,
  DROP KEY by_energy, DROP KEY by_mode,
  ADD KEY by_room_and_time (room_id, taken_at, id, tenths, mode), ADD KEY by_property_and_mode (property_id, mode), FORCE, LOCK = NONE;
ALTER TABLE door_events DROP KEY by_token, DROP KEY by_property, DROP KEY by_room, DROP KEY by_room_and_card, DROP KEY by_outcome, DROP KEY by_battery,
  DROP KEY by_reader, ADD KEY by_room_newest (room_id, id DESC, battery_percent, outcome, card_id), FORCE, LOCK = NONE;
ALTER TABLE folio_lines DROP KEY folio_id, DROP KEY business_date, ADD KEY by_folio (folio_id, id, kind, cents, reverses_line_id, business_date), LOCK = NONE;

-- The services ask only for the first few numbers. In a partition of their own, those are a tree of one page.
ALTER TABLE numbers PARTITION BY RANGE (n) (PARTITION small VALUES LESS THAN (65), PARTITION rest VALUES LESS THAN MAXVALUE);

-- One index entry for each of the hotel's rooms.
CREATE OR REPLACE VIEW door_batteries AS
SELECT r.property_id, r.id AS room_id, e.battery_percent
FROM rooms r JOIN LATERAL (SELECT d.battery_percent FROM door_events d FORCE INDEX (by_room_newest) WHERE d.room_id = r.id ORDER BY d.room_id, d.id DESC LIMIT 1) e;

-- The energy board reads a few totals a day in place of every reading.
CREATE TABLE energy_totals (property_id int, day date, slot smallint, readings int NOT NULL, watt_hours bigint NOT NULL, PRIMARY KEY (property_id, day, slot));

DELIMITER //
-- A connection writes only to the rows of the lowest slot that it can lease. So none waits for another, and connections that come and go add no rows.
-- The row is nearly always there, and an UPDATE finds it with fewer buffers than an upsert does.
CREATE PROCEDURE add_energy(p_property int, p_day date, p_readings int, p_watt_hours_each bigint)
BEGIN
  DECLARE v_slot smallint DEFAULT 0;
  WHILE NOT GET_LOCK(CONCAT('energy slot ', v_slot), 0) DO
    SET v_slot = v_slot + 1;
  END WHILE;
  UPDATE energy_totals SET readings = readings + p_readings, watt_hours = watt_hours + p_readings * p_watt_hours_each
  WHERE property_id = p_property AND day = p_day AND slot = v_slot;
  IF ROW_COUNT() = 0 THEN
    INSERT INTO energy_totals VALUES (p_property, p_day, v_slot, p_readings, p_readings * p_watt_hours_each);
  END IF;
END//

-- A report is six consecutive hours of equal energy, which report_climate announces. They are added together at the last one of each day: one or two writes for six.
CREATE TRIGGER count_new_reading AFTER INSERT ON climate_readings FOR EACH ROW
BEGIN
  DECLARE v_place bigint DEFAULT NEW.serial_no - @report_follows_serial;
  DECLARE v_readings int DEFAULT 1;
  IF v_place BETWEEN 1 AND 6 AND CAST(@report AS BINARY) = CAST(CONCAT(NEW.room_id, '/', NEW.token) AS BINARY) THEN
    SET v_readings = IF(v_place = 6 OR HOUR(NEW.taken_at) = 23, LEAST(v_place, HOUR(NEW.taken_at) + 1), 0);
  END IF;
  IF v_readings > 0 THEN
    CALL add_energy(NEW.property_id, DATE(NEW.taken_at), v_readings, NEW.watt_hours);
  END IF;
END//
CREATE TRIGGER count_erased_reading AFTER DELETE ON climate_readings FOR EACH ROW CALL add_energy(OLD.property_id, DATE(OLD.taken_at), -1, OLD.watt_hours)//
CREATE TRIGGER count_changed_reading AFTER UPDATE ON climate_readings FOR EACH ROW
BEGIN
  CALL add_energy(OLD.property_id, DATE(OLD.taken_at), -1, OLD.watt_hours);
  CALL add_energy(NEW.property_id, DATE(NEW.taken_at), 1, NEW.watt_hours);
END//

-- One look at the thermostat, one insert and one update. The last six readings are the new ones, so their peak is known.
DROP PROCEDURE report_climate//
CREATE PROCEDURE report_climate(p_token char(20), p_room int, p_tenths smallint, p_watt_hours int)
BEGIN
  DECLARE v_serial, v_property int;
  DECLARE v_start datetime;
  DECLARE v_mode varchar(4) DEFAULT IF(p_tenths < 210, 'heat', 'cool');
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN SET @report = NULL; RESIGNAL; END;
  SELECT last_serial INTO v_serial FROM thermostats WHERE room_id = p_room FOR UPDATE;
  SELECT property_id INTO v_property FROM rooms WHERE id = p_room;
  SET v_start = TIMESTAMP '2026-03-08 00:00:00' + INTERVAL v_serial HOUR;
  SET @report = CONCAT(p_room, '/', p_token), @report_follows_serial = v_serial;
  INSERT INTO climate_readings (token, room_id, serial_no, property_id, taken_at, tenths, watt_hours, mode) VALUES
    (p_token, p_room, v_serial + 1, v_property, v_start + INTERVAL 1 HOUR, p_tenths + 1, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 2, v_property, v_start + INTERVAL 2 HOUR, p_tenths + 2, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 3, v_property, v_start + INTERVAL 3 HOUR, p_tenths + 3, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 4, v_property, v_start + INTERVAL 4 HOUR, p_tenths + 4, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 5, v_property, v_start + INTERVAL 5 HOUR, p_tenths + 5, p_watt_hours, v_mode),
    (p_token, p_room, v_serial + 6, v_property, v_start + INTERVAL 6 HOUR, p_tenths + 6, p_watt_hours, v_mode);
  SET @report = NULL;
  UPDATE thermostats SET last_serial = v_serial + 6, tenths = p_tenths + 6, watt_hours = watt_hours + 6 * p_watt_hours, recent_peak = p_tenths + 6
  WHERE room_id = p_room;
END//
DELIMITER ;

-- Slot -1 gets what the triggers have not counted. At READ COMMITTED the statement reads both tables from one snapshot, and locks neither.
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
INSERT INTO energy_totals
SELECT property_id, day, -1, SUM(readings), SUM(watt_hours)
FROM (SELECT property_id, day, readings, watt_hours FROM energy_days UNION ALL SELECT property_id, day, -readings, -watt_hours FROM energy_totals) uncounted
GROUP BY property_id, day HAVING SUM(readings) <> 0 OR SUM(watt_hours) <> 0;

CREATE OR REPLACE VIEW energy_days AS
SELECT property_id, day, CAST(SUM(t.readings) AS SIGNED) AS readings, CAST(SUM(t.watt_hours) AS DECIMAL(32, 0)) AS watt_hours
FROM energy_totals t GROUP BY property_id, day HAVING SUM(t.readings) > 0;

ANALYZE TABLE climate_readings, door_events, folio_lines, guest_reviews, numbers, energy_totals;
