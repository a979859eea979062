CREATE TABLE agreed_pickups (transfer_id int PRIMARY KEY, pickup_utc datetime NOT NULL, note varchar(80) NOT NULL);
