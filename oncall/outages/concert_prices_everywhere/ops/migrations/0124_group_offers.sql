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
