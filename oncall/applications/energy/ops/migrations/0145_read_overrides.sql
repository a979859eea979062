-- MET-140
CREATE TABLE read_overrides (meter_id int REFERENCES hh_meters, day date, period int, wh int NOT NULL, reason text NOT NULL, PRIMARY KEY (meter_id, day, period));
