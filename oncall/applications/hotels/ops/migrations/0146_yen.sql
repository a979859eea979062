INSERT INTO exchange_rates VALUES ('JPY', '2026-03-01', 171.24);
