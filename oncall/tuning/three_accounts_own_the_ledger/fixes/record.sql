-- Three narrow indexes, since no wide one leaves room for the others. The first six characters tell the orders apart.
CREATE INDEX by_date ON account_stays (account_id, left_on);
CREATE INDEX unpaid ON account_stays (is_paid, account_id);
CREATE INDEX by_order ON account_stays (order_ref(6));

-- The owners' dashboard groups in the order of an index, and needs no temporary table.
CREATE INDEX scores ON guest_reviews (property_id, score);

-- Every account has a balance. Only the key accounts have totals: a small one's would be as many as its stays, and wouldn't fit.
CREATE TABLE balances (account_id int, slot smallint, cents bigint NOT NULL, PRIMARY KEY (account_id, slot));
CREATE TABLE month_totals (account_id int, month int, slot smallint, stays int NOT NULL, cents bigint NOT NULL, PRIMARY KEY (account_id, month, slot));
CREATE TABLE traveller_totals (account_id int, guest_id int, slot smallint, stays int NOT NULL, nights int NOT NULL, PRIMARY KEY (account_id, guest_id, slot));

DELIMITER //
-- A connection writes only to the rows of the lowest slot that it can lease. So none waits for another, and a lone writer adds no rows.
CREATE FUNCTION own_slot(p_summary varchar(30)) RETURNS smallint NO SQL
BEGIN
  DECLARE v_slot smallint DEFAULT 0;
  WHILE NOT GET_LOCK(CONCAT(p_summary, ' slot ', v_slot), 0) DO
    SET v_slot = v_slot + 1;
  END WHILE;
  RETURN v_slot;
END//
CREATE PROCEDURE add_balance(p_account int, p_cents bigint)
IF p_cents <> 0 THEN
  INSERT INTO balances VALUES (p_account, own_slot('stays'), p_cents) ON DUPLICATE KEY UPDATE cents = cents + p_cents;
END IF//
CREATE PROCEDURE add_stay(p_sign int, p_account int, p_guest int, p_left_on date, p_nights int, p_cents int)
IF p_account <= 3 THEN
  INSERT INTO month_totals VALUES (p_account, EXTRACT(YEAR_MONTH FROM p_left_on), own_slot('stays'), p_sign, p_sign * p_cents)
  ON DUPLICATE KEY UPDATE stays = stays + p_sign, cents = cents + p_sign * p_cents;
  INSERT INTO traveller_totals VALUES (p_account, p_guest, own_slot('stays'), p_sign, p_sign * p_nights)
  ON DUPLICATE KEY UPDATE stays = stays + p_sign, nights = nights + p_sign * p_nights;
END IF//

-- The summaries are filled and their triggers made under one lock, so that no write falls between.
LOCK TABLES account_stays WRITE, balances WRITE, month_totals WRITE, traveller_totals WRITE//
INSERT INTO balances SELECT account_id, 0, SUM(IF(is_paid, 0, cents)) FROM account_stays GROUP BY 1 ORDER BY 1//
INSERT INTO month_totals SELECT account_id, EXTRACT(YEAR_MONTH FROM left_on), 0, COUNT(*), SUM(cents) FROM account_stays WHERE account_id <= 3 GROUP BY 1, 2//
INSERT INTO traveller_totals SELECT account_id, guest_id, 0, COUNT(*), SUM(nights) FROM account_stays WHERE account_id <= 3 GROUP BY 1, 2//
CREATE TRIGGER count_new_stay AFTER INSERT ON account_stays FOR EACH ROW
BEGIN
  CALL add_balance(NEW.account_id, IF(NEW.is_paid, 0, NEW.cents));
  CALL add_stay(1, NEW.account_id, NEW.guest_id, NEW.left_on, NEW.nights, NEW.cents);
END//
CREATE TRIGGER count_erased_stay AFTER DELETE ON account_stays FOR EACH ROW
BEGIN
  CALL add_balance(OLD.account_id, IF(OLD.is_paid, 0, -OLD.cents));
  CALL add_stay(-1, OLD.account_id, OLD.guest_id, OLD.left_on, OLD.nights, OLD.cents);
END//
-- A payment touches only the balance.
CREATE TRIGGER count_changed_stay AFTER UPDATE ON account_stays FOR EACH ROW
BEGIN
  CALL add_balance(OLD.account_id, IF(OLD.is_paid, 0, -OLD.cents));
  CALL add_balance(NEW.account_id, IF(NEW.is_paid, 0, NEW.cents));
  IF (OLD.account_id, OLD.guest_id, OLD.left_on, OLD.nights, OLD.cents) <> (NEW.account_id, NEW.guest_id, NEW.left_on, NEW.nights, NEW.cents) THEN
    CALL add_stay(-1, OLD.account_id, OLD.guest_id, OLD.left_on, OLD.nights, OLD.cents);
    CALL add_stay(1, NEW.account_id, NEW.guest_id, NEW.left_on, NEW.nights, NEW.cents);
  END IF;
END//
UNLOCK TABLES//
DELIMITER ;

DROP FUNCTION open_balance;
CREATE FUNCTION open_balance(p_account int) RETURNS bigint READS SQL DATA
  RETURN (SELECT COALESCE(SUM(cents), 0) FROM balances WHERE account_id = p_account);

-- The filter on the account is pushed into both halves, and rules one of them out.
CREATE OR REPLACE VIEW account_months AS
SELECT account_id, month, CAST(SUM(t.stays) AS SIGNED) AS stays, SUM(t.cents) AS cents FROM month_totals t WHERE account_id <= 3 GROUP BY account_id, month HAVING SUM(t.stays) > 0
UNION ALL
SELECT account_id, EXTRACT(YEAR_MONTH FROM left_on), COUNT(*), SUM(cents) FROM account_stays WHERE account_id > 3 GROUP BY account_id, EXTRACT(YEAR_MONTH FROM left_on);
CREATE OR REPLACE VIEW account_travellers AS
SELECT account_id, guest_id, CAST(SUM(t.stays) AS SIGNED) AS stays, SUM(t.nights) AS nights FROM traveller_totals t WHERE account_id <= 3 GROUP BY account_id, guest_id HAVING SUM(t.stays) > 0
UNION ALL
SELECT account_id, guest_id, COUNT(*), SUM(nights) FROM account_stays WHERE account_id > 3 GROUP BY account_id, guest_id;
