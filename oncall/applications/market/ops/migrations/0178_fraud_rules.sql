CREATE TABLE fraud_rules (name text PRIMARY KEY, threshold int NOT NULL, action text NOT NULL);
INSERT INTO fraud_rules VALUES ('cards_per_day', 4, 'review'), ('basket_cents', 250000, 'review'), ('failed_logins', 10, 'block');
