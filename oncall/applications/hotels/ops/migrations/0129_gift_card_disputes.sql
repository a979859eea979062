CREATE TABLE gift_card_disputes (card_id int PRIMARY KEY, reason varchar(60) NOT NULL, is_settled bool NOT NULL);
