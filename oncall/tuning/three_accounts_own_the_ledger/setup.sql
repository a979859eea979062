CREATE TEMPORARY TABLE draws (n int PRIMARY KEY)
SELECT n, CRC32(SHA2(n, 224)) AS a, CRC32(SHA2(n, 256)) AS b FROM (SELECT (k.n - 1) * 4000 + i.n AS n FROM numbers k, numbers i WHERE k.n <= 6) series;

CREATE TABLE corporate_accounts (id int PRIMARY KEY, name varchar(60) NOT NULL);
INSERT INTO corporate_accounts SELECT n, COALESCE(c.name, CONCAT('Account ', n)) FROM numbers LEFT JOIN companies c ON c.id = n WHERE n <= 600;

-- Three accounts have most of the stays, and send the same crews again and again. The others seldom send anybody twice.
CREATE TABLE account_stays (id int AUTO_INCREMENT PRIMARY KEY, token char(20), account_id int NOT NULL, guest_id int NOT NULL, property_id int NOT NULL,
  left_on date NOT NULL, nights tinyint NOT NULL, cents int NOT NULL, is_paid bool NOT NULL DEFAULT FALSE, order_ref varchar(40) NOT NULL, KEY by_account (account_id));
INSERT INTO account_stays (id, account_id, guest_id, property_id, left_on, nights, cents, is_paid, order_ref)
SELECT n, IF(a % 10 < 6, ELT(1 + a % 10, 1, 1, 1, 2, 2, 3), 4 + a DIV 10 % 597), 1 + IF(a % 10 < 6, b % 60, b % 2000), 1 + b DIV 2000 % 12,
       '2024-03-10' + INTERVAL n * 730 DIV 24000 DAY, 1 + a DIV 6000 % 4, (1 + a DIV 6000 % 4) * (9000 + b DIV 24000 % 120 * 100), n <= 21000 AND b % 97 > 0,
       CONCAT(100000 + n * 7919 % 24000, '/TRAVEL/ACCOMMODATION')
FROM draws ORDER BY n;

CREATE VIEW account_months AS
SELECT account_id, EXTRACT(YEAR_MONTH FROM left_on) AS month, COUNT(*) AS stays, SUM(cents) AS cents FROM account_stays GROUP BY account_id, EXTRACT(YEAR_MONTH FROM left_on);

CREATE VIEW account_travellers AS
SELECT account_id, guest_id, COUNT(*) AS stays, SUM(nights) AS nights FROM account_stays GROUP BY account_id, guest_id;

CREATE FUNCTION open_balance(p_account int) RETURNS bigint READS SQL DATA
  RETURN (SELECT COALESCE(SUM(IF(is_paid, 0, cents)), 0) FROM account_stays WHERE account_id = p_account);

ANALYZE TABLE corporate_accounts, account_stays;
