CREATE TABLE meter_readings (property_id int NOT NULL, meter varchar(12) NOT NULL, read_on date NOT NULL, reading int NOT NULL);
