-- A stored column would copy the table, and block its writers meanwhile.
ALTER TABLE lineitem ADD l_shipweek int AS (yearweek(l_shipdate, 3)) VIRTUAL, ALGORITHM = INSTANT;
ALTER TABLE lineitem ADD INDEX lineitem_week (l_shipweek, l_shipmode, l_quantity), LOCK = NONE;
CREATE OR REPLACE VIEW dispatches AS
SELECT l_shipweek AS iso_week, l_shipmode AS mode, l_quantity AS units, dayname(l_shipdate) AS weekday FROM lineitem;
