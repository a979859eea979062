set -e
payouts=$(awk -F, 'FNR > 1 { printf "%s(\"%s\", %d, %d, \"%s\", %d, %d)", n++ ? ", " : "", $1, $2, $3, $4, $5, $6 + $7 }' "$OPS"/statements/tripwell_*.csv)
mysql <<'SQL'
ALTER TABLE channel_bookings MODIFY ref varchar(40) NOT NULL;
ALTER TABLE channel_commissions MODIFY booking_ref varchar(40) NOT NULL;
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
SQL
mysql <<SQL
CREATE TEMPORARY TABLE known (ref varchar(40) PRIMARY KEY, property_id int, guest_id int, arrival date, nights int, total_cents int);
-- A payout that was reversed is followed by the right one.
REPLACE INTO known VALUES $payouts;
REPLACE INTO known
SELECT m.ref, h.property_id, h.guest_id, h.first_night, DATEDIFF(h.last_night, h.first_night) + 1, SUM(h.cents) - 3000 * (DATEDIFF(h.last_night, h.first_night) + 1)
FROM card_holds h JOIN channel_messages m ON m.token = h.token GROUP BY m.ref, h.property_id, h.guest_id, h.first_night, h.last_night;
START TRANSACTION;
-- Bookings and cancellations lock their channel first.
SELECT COUNT(*) INTO @channels FROM channels FOR UPDATE;
REPLACE INTO known
SELECT ref, payload->>'\$.property', payload->>'\$.guest', payload->>'\$.arrival', payload->>'\$.nights', payload->>'\$.total_cents' FROM channel_messages WHERE payload IS NOT NULL;
-- A row with a shortened reference holds the last booking that was written over it.
REPLACE INTO known
SELECT m.ref, b.property_id, b.guest_id, b.arrival, b.nights, b.total_cents FROM channel_bookings b JOIN channel_messages m ON m.id = b.message_id WHERE m.ref <> b.ref;
UPDATE channel_bookings b JOIN channel_messages m ON m.id = b.message_id SET b.ref = m.ref WHERE m.ref <> b.ref;
INSERT INTO channel_bookings (channel_id, ref, message_id, property_id, guest_id, arrival, nights, total_cents)
SELECT m.channel_id, m.ref, m.id, k.property_id, k.guest_id, k.arrival, k.nights, k.total_cents
FROM channel_messages m JOIN known k ON k.ref = m.ref LEFT JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref WHERE m.action = 'book' AND b.id IS NULL;
UPDATE channel_bookings b JOIN channel_messages m ON m.channel_id = b.channel_id AND m.ref = b.ref AND m.action = 'cancel' SET b.status = 'cancelled' WHERE b.status = 'confirmed';
INSERT INTO channel_queries (channel_id, ref, note)
SELECT m.channel_id, m.ref, 'Overwritten, and the payload is erased' FROM channel_messages m LEFT JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref
WHERE b.id IS NULL GROUP BY m.channel_id, m.ref HAVING MAX(m.action = 'cancel') = 0;
DELETE c FROM channel_commissions c LEFT JOIN channel_bookings b ON b.channel_id = c.channel_id AND b.ref = c.booking_ref WHERE b.id IS NULL;
UPDATE channel_arrivals a LEFT JOIN (SELECT property_id, arrival, COUNT(*) AS n FROM channel_bookings WHERE status = 'confirmed' GROUP BY 1, 2) b USING (property_id, arrival)
SET a.expected = COALESCE(b.n, 0);
COMMIT;
SQL
