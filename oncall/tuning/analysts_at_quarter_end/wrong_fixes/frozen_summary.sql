-- Nothing keeps the copy up to date.
CREATE TABLE shipping_totals AS TABLE shipping_days;
CREATE INDEX ON shipping_totals (day);
CREATE OR REPLACE VIEW shipping_days AS TABLE shipping_totals;
