CREATE TABLE network_notices (
    reference text PRIMARY KEY, supply_point_id int NOT NULL REFERENCES supply_points,
    off_day date NOT NULL, off_period int NOT NULL, back_day date NOT NULL, back_period int NOT NULL);
CREATE TABLE power_cuts (
    reference text PRIMARY KEY REFERENCES network_notices, off_at timestamptz NOT NULL, back_at timestamptz NOT NULL,
    timed_by text NOT NULL DEFAULT 'network' CHECK (timed_by IN ('network', 'meter')));
CREATE TABLE power_cut_payments (reference text PRIMARY KEY REFERENCES power_cuts, pence int NOT NULL);

INSERT INTO network_notices SELECT 'INC-' || (70200 + n * 3), 2000 + n * 13, date '2025-02-03' + n * 6, 14 + n % 30, date '2025-02-04' + n * 6, 1 + n * 7 % 22 FROM generate_series(1, 30) n;
INSERT INTO power_cuts (reference, off_at, back_at) SELECT reference, period_start(off_day, off_period), period_start(back_day, back_period) FROM network_notices;
INSERT INTO power_cut_payments SELECT reference, 9500 FROM power_cuts WHERE back_at - off_at >= interval '12 hours';
ANALYZE network_notices, power_cuts, power_cut_payments;
