-- Two transactions that reach the key accounts' rows in opposite orders deadlock.
CREATE TABLE balances (account_id int PRIMARY KEY, cents bigint NOT NULL);
DELIMITER //
CREATE PROCEDURE add_balance(p_account int, p_cents int) INSERT INTO balances VALUES (p_account, p_cents) ON DUPLICATE KEY UPDATE cents = cents + p_cents//
LOCK TABLES account_stays WRITE, balances WRITE//
INSERT INTO balances SELECT account_id, SUM(IF(is_paid, 0, cents)) FROM account_stays GROUP BY 1//
CREATE TRIGGER count_new_stay AFTER INSERT ON account_stays FOR EACH ROW CALL add_balance(NEW.account_id, IF(NEW.is_paid, 0, NEW.cents))//
CREATE TRIGGER count_erased_stay AFTER DELETE ON account_stays FOR EACH ROW CALL add_balance(OLD.account_id, IF(OLD.is_paid, 0, -OLD.cents))//
CREATE TRIGGER count_changed_stay AFTER UPDATE ON account_stays FOR EACH ROW
BEGIN
  CALL add_balance(OLD.account_id, IF(OLD.is_paid, 0, -OLD.cents));
  CALL add_balance(NEW.account_id, IF(NEW.is_paid, 0, NEW.cents));
END//
UNLOCK TABLES//
DELIMITER ;
DROP FUNCTION open_balance;
CREATE FUNCTION open_balance(p_account int) RETURNS bigint READS SQL DATA RETURN COALESCE((SELECT cents FROM balances WHERE account_id = p_account), 0);
