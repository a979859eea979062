-- The indexes are built with some room in each page. Full pages would split at the first new rows, and take about 0.5 MB more.
SET @fill_factor = @@GLOBAL.innodb_fill_factor;
SET GLOBAL innodb_fill_factor = 90;

-- Two covering indexes answer the portals without the table, in the order that they ask for. Six characters tell the orders apart.
ALTER TABLE account_stays
  ADD KEY by_account_day (account_id, left_on, id, guest_id, cents, nights),
  ADD KEY by_account_paid (account_id, is_paid, id, left_on, cents),
  ADD KEY by_account_order (account_id, order_ref(6)), ALGORITHM = INPLACE, LOCK = NONE;
-- Each of them starts with the account, so the old index would only cost space and writes.
ALTER TABLE account_stays DROP KEY by_account;

-- A folio is shown and summed from this index alone. It takes the place of the foreign key's implicit index.
ALTER TABLE folio_lines ADD KEY by_folio (folio_id, id, business_date, kind, cents, reverses_line_id), ALGORITHM = INPLACE, LOCK = NONE;
SET GLOBAL innodb_fill_factor = @fill_factor;

-- The owners' dashboard groups in the order of an index, and needs no temporary table.
CREATE INDEX by_property_score ON guest_reviews (property_id, score);

-- Only the key accounts, 1 to 3, have totals: a small one's would be as many as its stays, and wouldn't fit.
-- What is unpaid is kept in the month's row, so a new stay writes no third row for the balance.
CREATE TABLE month_totals (account_id int, month int, slot smallint, stays bigint NOT NULL, cents bigint NOT NULL, unpaid bigint NOT NULL,
  PRIMARY KEY (account_id, month, slot));
CREATE TABLE traveller_totals (account_id int, guest_id int, slot smallint, stays bigint NOT NULL, nights bigint NOT NULL,
  PRIMARY KEY (account_id, guest_id, slot));

-- Slot 0 is held until the totals are filled, below.
DO GET_LOCK('stay totals slot 0', -1);

DELIMITER //
-- A connection writes only to the rows of the lowest slot that it can lease, and readers sum the slots.
-- So no writer waits for another, and a lone writer adds no rows. A named lock reads no page and writes no log.
-- The row is nearly always there, so an UPDATE is cheaper than an upsert, which tries the insert first.
CREATE PROCEDURE add_to_totals(p_account int, p_guest int, p_left_on date, p_stays int, p_nights int, p_cents bigint, p_unpaid bigint)
SQL SECURITY INVOKER
IF p_account BETWEEN 1 AND 3 THEN
  BEGIN
    DECLARE v_slot smallint DEFAULT 0;
    DECLARE v_month int DEFAULT EXTRACT(YEAR_MONTH FROM p_left_on);
    WHILE NOT GET_LOCK(CONCAT('stay totals slot ', v_slot), 0) DO
      SET v_slot = v_slot + 1;
    END WHILE;
    IF p_stays <> 0 OR p_cents <> 0 OR p_unpaid <> 0 THEN
      UPDATE month_totals SET stays = stays + p_stays, cents = cents + p_cents, unpaid = unpaid + p_unpaid
      WHERE account_id = p_account AND month = v_month AND slot = v_slot;
      IF ROW_COUNT() = 0 THEN
        INSERT INTO month_totals VALUES (p_account, v_month, v_slot, p_stays, p_cents, p_unpaid);
      END IF;
    END IF;
    IF p_stays <> 0 OR p_nights <> 0 THEN
      UPDATE traveller_totals SET stays = stays + p_stays, nights = nights + p_nights WHERE account_id = p_account AND guest_id = p_guest AND slot = v_slot;
      IF ROW_COUNT() = 0 THEN
        INSERT INTO traveller_totals VALUES (p_account, p_guest, v_slot, p_stays, p_nights);
      END IF;
    END IF;
  END;
END IF//

CREATE TRIGGER count_new_stay AFTER INSERT ON account_stays FOR EACH ROW
  CALL add_to_totals(NEW.account_id, NEW.guest_id, NEW.left_on, 1, NEW.nights, NEW.cents, IF(NEW.is_paid, 0, NEW.cents))//
CREATE TRIGGER count_erased_stay AFTER DELETE ON account_stays FOR EACH ROW
  CALL add_to_totals(OLD.account_id, OLD.guest_id, OLD.left_on, -1, -OLD.nights, -OLD.cents, IF(OLD.is_paid, 0, -OLD.cents))//
-- A stay that keeps its place adds only the difference, so a payment writes one row of the totals.
CREATE TRIGGER count_changed_stay AFTER UPDATE ON account_stays FOR EACH ROW
IF (NEW.account_id, NEW.guest_id, NEW.left_on) = (OLD.account_id, OLD.guest_id, OLD.left_on) THEN
  CALL add_to_totals(NEW.account_id, NEW.guest_id, NEW.left_on, 0, NEW.nights - OLD.nights, NEW.cents - OLD.cents,
                     IF(NEW.is_paid, 0, NEW.cents) - IF(OLD.is_paid, 0, OLD.cents));
ELSE
  CALL add_to_totals(OLD.account_id, OLD.guest_id, OLD.left_on, -1, -OLD.nights, -OLD.cents, IF(OLD.is_paid, 0, -OLD.cents));
  CALL add_to_totals(NEW.account_id, NEW.guest_id, NEW.left_on, 1, NEW.nights, NEW.cents, IF(NEW.is_paid, 0, NEW.cents));
END IF//
DELIMITER ;

-- Slot 0 gets the stays less what the triggers have counted so far. At READ COMMITTED a statement reads both in one snapshot, and blocks no writer.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
START TRANSACTION;
INSERT INTO month_totals
SELECT account_id, month, 0, SUM(stays), SUM(cents), SUM(unpaid)
FROM (SELECT account_id, EXTRACT(YEAR_MONTH FROM left_on) AS month, 1 AS stays, cents, IF(is_paid, 0, cents) AS unpaid
      FROM account_stays WHERE account_id BETWEEN 1 AND 3
      UNION ALL SELECT account_id, month, -stays, -cents, -unpaid FROM month_totals) uncounted
GROUP BY 1, 2 ORDER BY 1, 2;
INSERT INTO traveller_totals
SELECT account_id, guest_id, 0, SUM(stays), SUM(nights)
FROM (SELECT account_id, guest_id, 1 AS stays, nights FROM account_stays WHERE account_id BETWEEN 1 AND 3
      UNION ALL SELECT account_id, guest_id, -stays, -nights FROM traveller_totals) uncounted
GROUP BY 1, 2 ORDER BY 1, 2;
COMMIT;
DO RELEASE_LOCK('stay totals slot 0');

-- The filter on the account is pushed into both halves of a view, and rules one of them out. The function and the casts keep the columns' types.
CREATE FUNCTION year_month_of(p_day date) RETURNS int DETERMINISTIC NO SQL SQL SECURITY INVOKER RETURN EXTRACT(YEAR_MONTH FROM p_day);
CREATE OR REPLACE VIEW account_months AS
SELECT account_id, year_month_of(left_on) AS month, COUNT(*) AS stays, SUM(cents) AS cents
FROM account_stays FORCE INDEX (by_account_day) WHERE account_id NOT BETWEEN 1 AND 3 GROUP BY account_id, year_month_of(left_on)
UNION ALL
SELECT account_id, month, COALESCE(CAST(SUM(t.stays) AS SIGNED), 0), CAST(SUM(t.cents) AS DECIMAL(32, 0))
FROM month_totals t WHERE account_id BETWEEN 1 AND 3 GROUP BY account_id, month HAVING SUM(t.stays) > 0;

CREATE OR REPLACE VIEW account_travellers AS
SELECT account_id, guest_id, COUNT(*) AS stays, SUM(nights) AS nights
FROM account_stays FORCE INDEX (by_account_day) WHERE account_id NOT BETWEEN 1 AND 3 GROUP BY account_id, guest_id
UNION ALL
SELECT account_id, guest_id, COALESCE(CAST(SUM(t.stays) AS SIGNED), 0), CAST(SUM(t.nights) AS DECIMAL(25, 0))
FROM traveller_totals t WHERE account_id BETWEEN 1 AND 3 GROUP BY account_id, guest_id HAVING SUM(t.stays) > 0;

DELIMITER //
-- A small account has few unpaid stays. With a forced index and no aggregate, the optimizer reads no pages to estimate them, so a cursor adds them up.
DROP FUNCTION open_balance//
CREATE FUNCTION open_balance(p_account int) RETURNS bigint READS SQL DATA
BEGIN
  DECLARE v_total bigint DEFAULT 0;
  DECLARE v_cents int;
  DECLARE unpaid_stays CURSOR FOR SELECT cents FROM account_stays FORCE INDEX (by_account_paid) WHERE account_id = p_account AND is_paid = FALSE;
  DECLARE EXIT HANDLER FOR NOT FOUND RETURN v_total;
  IF p_account BETWEEN 1 AND 3 THEN
    RETURN (SELECT COALESCE(SUM(unpaid), 0) FROM month_totals WHERE account_id = p_account);
  END IF;
  OPEN unpaid_stays;
  LOOP
    FETCH unpaid_stays INTO v_cents;
    SET v_total = v_total + v_cents;
  END LOOP;
END//
DELIMITER ;

ANALYZE TABLE account_stays, folio_lines, guest_reviews, month_totals, traveller_totals;
