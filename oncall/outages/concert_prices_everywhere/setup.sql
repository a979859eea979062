CREATE SQL SECURITY INVOKER VIEW public_prices AS SELECT property_id, room_type_id, stay_date, cents FROM rate_calendar;
CREATE TABLE group_offers (id int AUTO_INCREMENT PRIMARY KEY, company_id int NOT NULL, property_id int NOT NULL, room_type_id int NOT NULL, first_night date NOT NULL,
  nights tinyint NOT NULL, rooms smallint NOT NULL, percent_off tinyint NOT NULL, total_cents int NOT NULL, is_signed bool NOT NULL DEFAULT 0, made_at datetime(3) NOT NULL DEFAULT NOW(3));
CREATE TABLE group_credits (id int AUTO_INCREMENT PRIMARY KEY, offer_id int NOT NULL, cents int NOT NULL CHECK (cents > 0), note varchar(120),
  FOREIGN KEY (offer_id) REFERENCES group_offers (id));
DELIMITER //
CREATE PROCEDURE make_group_offer(p_company int, p_property int, p_room_type int, p_first date, p_nights int, p_rooms int, p_percent_off int)
BEGIN
  INSERT INTO group_offers (company_id, property_id, room_type_id, first_night, nights, rooms, percent_off, total_cents)
  SELECT p_company, p_property, p_room_type, p_first, p_nights, p_rooms, p_percent_off, SUM(cents) * p_rooms * (100 - p_percent_off) DIV 100
  FROM public_prices WHERE property_id = p_property AND room_type_id = p_room_type AND stay_date >= p_first AND stay_date < p_first + INTERVAL p_nights DAY;
END//
DELIMITER ;
CALL make_group_offer(5, 11, 2, '2026-06-21', 3, 14, 12);
CALL make_group_offer(2, 4, 1, '2026-06-19', 4, 8, 15);
CALL make_group_offer(3, 9, 3, '2026-06-21', 4, 20, 5);
CALL make_group_offer(1, 8, 2, '2026-06-29', 2, 10, 10);
CALL make_group_offer(4, 6, 3, '2026-07-02', 3, 6, 8);
UPDATE group_offers SET is_signed = id <> 2, made_at = made_at - INTERVAL 40 - id * 6 DAY - INTERVAL id * 4177 SECOND;
