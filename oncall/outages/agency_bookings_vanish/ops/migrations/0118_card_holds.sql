CREATE TABLE card_holds (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL COMMENT 'of the request that the hold secures', part tinyint NOT NULL,
  guest_id int NOT NULL, property_id int NOT NULL, first_night date NOT NULL, last_night date NOT NULL,
  cents int NOT NULL COMMENT 'the price of the stay plus 3000 a night for extras, in parts of at most 80000', UNIQUE KEY (token, part))
  COMMENT 'From the acquirer, each evening: holds for agency stays of three nights or more that are paid at the hotel';
