CREATE TABLE card_holds (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL COMMENT 'of the request that the hold secures', part tinyint NOT NULL,
  guest_id int NOT NULL, property_id int NOT NULL, first_night date NOT NULL, last_night date NOT NULL,
  cents int NOT NULL COMMENT 'the price of the stay plus 3000 a night for extras, in parts of at most 80000', UNIQUE KEY (token, part))
  COMMENT 'From the acquirer, each evening: holds for agency stays of three nights or more that are paid at the hotel';
INSERT INTO card_holds (token, part, guest_id, property_id, first_night, last_night, cents)
SELECT m.token, n, b.guest_id, b.property_id, b.arrival, b.arrival + INTERVAL b.nights - 1 DAY, LEAST(80000, b.total_cents + 3000 * b.nights - 80000 * (n - 1))
FROM channel_bookings b JOIN channel_messages m ON m.id = b.message_id JOIN numbers ON n <= 2 AND b.total_cents + 3000 * b.nights > 80000 * (n - 1)
WHERE b.nights >= 3 AND b.id % 7 < 4 ORDER BY b.id, n;
