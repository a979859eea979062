/*!40101 SET NAMES utf8mb4 */;
/*!50003 SET @saved_sql_mode = @@sql_mode */;
/*!50003 SET sql_mode = 'NO_ENGINE_SUBSTITUTION' */;
DROP PROCEDURE take_channel_booking;
DELIMITER //
CREATE PROCEDURE take_channel_booking(p_token char(20), p_channel int, p_payload json)
BEGIN
  DECLARE v_ref varchar(40);
  DECLARE v_serial, v_message int;
  UPDATE channels SET last_serial = last_serial + 1 WHERE id = p_channel;
  SELECT CONCAT(ref_prefix, last_serial), last_serial INTO v_ref, v_serial FROM channels WHERE id = p_channel;
  INSERT INTO channel_messages (token, channel_id, serial_no, ref, action, payload) VALUES (p_token, p_channel, v_serial, v_ref, 'book', p_payload);
  SET v_message = LAST_INSERT_ID();
  INSERT INTO channel_bookings (channel_id, ref, message_id, property_id, guest_id, arrival, nights, total_cents)
  VALUES (p_channel, v_ref, v_message, p_payload->>'$.property', p_payload->>'$.guest', p_payload->>'$.arrival',
          p_payload->>'$.nights', p_payload->>'$.total_cents') AS m
  ON DUPLICATE KEY UPDATE message_id = m.message_id, property_id = m.property_id, guest_id = m.guest_id,
                          arrival = m.arrival, nights = m.nights, total_cents = m.total_cents;
  IF ROW_COUNT() = 1 THEN
    UPDATE channel_arrivals SET expected = expected + 1
    WHERE property_id = CAST(p_payload->>'$.property' AS SIGNED) AND arrival = CAST(p_payload->>'$.arrival' AS DATE);
  END IF;
END//
DELIMITER ;
/*!50003 SET sql_mode = @saved_sql_mode */;
