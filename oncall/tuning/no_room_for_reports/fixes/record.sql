-- Four narrow summaries, each clustered as its report reads it, so that they need no further index.
-- A figure has one main row, whose slot is empty. One connection, the keeper, holds a named lock and updates those rows in place. Any other writer adds
-- side rows with slots of their own, so no writer waits for another. The keeper folds them in when it enters its next order.
CREATE TABLE day_totals (day date, mode varchar(10), slot varbinary(20), items int NOT NULL, revenue decimal(22, 4) NOT NULL, PRIMARY KEY (day, mode, slot));
CREATE TABLE part_totals (brand varchar(10), part int, slot varbinary(20), items int NOT NULL, quantity bigint NOT NULL, PRIMARY KEY (brand, part, slot));
CREATE TABLE customer_totals (nation int, segment varchar(12), customer int, slot varbinary(20), items int NOT NULL, revenue decimal(22, 4) NOT NULL,
  PRIMARY KEY (nation, segment, customer, slot));
CREATE TABLE supplier_totals (supplier int, new_year date, slot varbinary(20), items int NOT NULL, returned int NOT NULL, PRIMARY KEY (supplier, new_year, slot));
-- The list of side rows. It is nearly always empty, which a report learns from one page.
CREATE TABLE side_rows (slot varbinary(20) PRIMARY KEY, summary varchar(8) NOT NULL, day date, label varchar(12), nation int, id int,
  items int NOT NULL, amount decimal(24, 4) NOT NULL);

DELIMITER //
-- The row nearly always exists, and a plain UPDATE reads fewer pages than an INSERT that meets a duplicate. An emptied row takes the new label's spelling.
CREATE PROCEDURE add_total(p_summary varchar(8), p_day date, p_label varchar(12), p_nation int, p_id int, p_items int, p_amount decimal(24, 4))
adding: BEGIN
  DECLARE v_slot varbinary(20) DEFAULT '';
  IF p_items = 0 AND p_amount = 0 THEN
    LEAVE adding;
  END IF;
  IF IS_USED_LOCK('keeper of totals') <=> CONNECTION_ID() THEN
    CASE p_summary
      WHEN 'day' THEN
        UPDATE day_totals SET mode = IF(items = 0, p_label, mode), items = items + p_items, revenue = revenue + p_amount
        WHERE day = p_day AND mode = p_label AND slot = '';
      WHEN 'part' THEN
        UPDATE part_totals SET brand = IF(items = 0, p_label, brand), items = items + p_items, quantity = quantity + p_amount
        WHERE brand = p_label AND part = p_id AND slot = '';
      WHEN 'customer' THEN
        UPDATE customer_totals SET segment = IF(items = 0, p_label, segment), items = items + p_items, revenue = revenue + p_amount
        WHERE nation = p_nation AND segment = p_label AND customer = p_id AND slot = '';
      WHEN 'supplier' THEN
        UPDATE supplier_totals SET items = items + p_items, returned = returned + p_amount WHERE supplier = p_id AND new_year = p_day AND slot = '';
    END CASE;
    IF ROW_COUNT() > 0 THEN
      LEAVE adding;
    END IF;
  ELSE
    SET v_slot = UUID_SHORT();
    INSERT INTO side_rows VALUES (v_slot, p_summary, p_day, p_label, p_nation, p_id, p_items, p_amount);
  END IF;
  CASE p_summary
    WHEN 'day' THEN INSERT INTO day_totals VALUES (p_day, p_label, v_slot, p_items, p_amount);
    WHEN 'part' THEN INSERT INTO part_totals VALUES (p_label, p_id, v_slot, p_items, p_amount);
    WHEN 'customer' THEN INSERT INTO customer_totals VALUES (p_nation, p_label, p_id, v_slot, p_items, p_amount);
    WHEN 'supplier' THEN INSERT INTO supplier_totals VALUES (p_id, p_day, v_slot, p_items, p_amount);
  END CASE;
END//

-- The cursor sees no other writer's uncommitted rows, and each DELETE names a whole key, so folding never waits. The limit keeps one order quick.
CREATE PROCEDURE fold_side_rows()
BEGIN
  DECLARE v_slot varbinary(20);
  DECLARE v_summary, v_label varchar(12);
  DECLARE v_day date;
  DECLARE v_nation, v_id, v_items int;
  DECLARE v_amount decimal(24, 4);
  DECLARE listed CURSOR FOR SELECT slot, summary, day, label, nation, id, items, amount FROM side_rows LIMIT 500;
  DECLARE EXIT HANDLER FOR NOT FOUND CLOSE listed;
  OPEN listed;
  LOOP
    FETCH listed INTO v_slot, v_summary, v_day, v_label, v_nation, v_id, v_items, v_amount;
    DELETE FROM side_rows WHERE slot = v_slot;
    -- An old snapshot may list a row that an earlier keeper has folded.
    IF ROW_COUNT() > 0 THEN
      CASE v_summary
        WHEN 'day' THEN DELETE FROM day_totals WHERE day = v_day AND mode = v_label AND slot = v_slot;
        WHEN 'part' THEN DELETE FROM part_totals WHERE brand = v_label AND part = v_id AND slot = v_slot;
        WHEN 'customer' THEN DELETE FROM customer_totals WHERE nation = v_nation AND segment = v_label AND customer = v_id AND slot = v_slot;
        WHEN 'supplier' THEN DELETE FROM supplier_totals WHERE supplier = v_id AND new_year = v_day AND slot = v_slot;
      END CASE;
      CALL add_total(v_summary, v_day, v_label, v_nation, v_id, v_items, v_amount);
    END IF;
  END LOOP;
END//

CREATE PROCEDURE add_sale(p_day date, p_customer int, p_mode varchar(10), p_items int, p_revenue decimal(24, 4))
BEGIN
  DECLARE v_nation int;
  DECLARE v_segment varchar(12);
  SELECT c_nationkey, c_mktsegment INTO v_nation, v_segment FROM customer WHERE c_custkey = p_customer;
  CALL add_total('day', p_day, p_mode, NULL, NULL, p_items, p_revenue);
  CALL add_total('customer', NULL, v_segment, v_nation, p_customer, p_items, p_revenue);
END//
-- These reads need no lock: a transaction touches only its own orders, and parts and customers are edited while nothing else writes.
CREATE PROCEDURE add_item(p_sign int, p_order int, p_part int, p_quantity int, p_mode varchar(10), p_revenue decimal(24, 4))
BEGIN
  DECLARE v_day date;
  DECLARE v_customer int;
  DECLARE v_brand varchar(10);
  SELECT o_orderdate, o_custkey, p_brand INTO v_day, v_customer, v_brand FROM orders, part WHERE o_orderkey = p_order AND p_partkey = p_part;
  CALL add_sale(v_day, v_customer, p_mode, p_sign, p_sign * p_revenue);
  CALL add_total('part', NULL, v_brand, NULL, p_part, p_sign, p_sign * p_quantity);
END//
CREATE PROCEDURE add_delivery(p_supplier int, p_shipped date, p_items int, p_returned int)
  CALL add_total('supplier', p_shipped - INTERVAL (DAYOFYEAR(p_shipped) - 1) DAY, NULL, NULL, p_supplier, p_items, p_returned)//

-- This script is the keeper until the summaries are full, so the traffic adds only side rows meanwhile.
DO GET_LOCK('keeper of totals', -1)//

-- The first connection to enter an order is the keeper until it closes. As a rule that is the loader. If the keeper idles, reports are dearer but still exact.
CREATE TRIGGER keep_totals AFTER INSERT ON orders FOR EACH ROW
BEGIN
  DECLARE v_slot varbinary(20);
  IF IS_USED_LOCK('keeper of totals') <=> CONNECTION_ID() OR GET_LOCK('keeper of totals', 0) THEN
    SELECT MAX(slot) INTO v_slot FROM side_rows;
    IF v_slot IS NOT NULL THEN
      CALL fold_side_rows();
    END IF;
  END IF;
END//
CREATE TRIGGER count_new_item AFTER INSERT ON lineitem FOR EACH ROW
BEGIN
  CALL add_item(1, NEW.l_orderkey, NEW.l_partkey, NEW.l_quantity, NEW.l_shipmode, NEW.l_extendedprice * (1 - NEW.l_discount));
  CALL add_delivery(NEW.l_suppkey, NEW.l_shipdate, 1, NEW.l_returnflag = 'R');
END//
CREATE TRIGGER count_erased_item AFTER DELETE ON lineitem FOR EACH ROW
BEGIN
  CALL add_item(-1, OLD.l_orderkey, OLD.l_partkey, OLD.l_quantity, OLD.l_shipmode, OLD.l_extendedprice * (1 - OLD.l_discount));
  CALL add_delivery(OLD.l_suppkey, OLD.l_shipdate, -1, -(OLD.l_returnflag = 'R'));
END//
-- A return touches one row of one summary.
CREATE TRIGGER count_changed_item AFTER UPDATE ON lineitem FOR EACH ROW
BEGIN
  IF (OLD.l_orderkey, OLD.l_partkey, OLD.l_quantity, CAST(OLD.l_shipmode AS BINARY), OLD.l_extendedprice, OLD.l_discount)
     <> (NEW.l_orderkey, NEW.l_partkey, NEW.l_quantity, CAST(NEW.l_shipmode AS BINARY), NEW.l_extendedprice, NEW.l_discount) THEN
    CALL add_item(-1, OLD.l_orderkey, OLD.l_partkey, OLD.l_quantity, OLD.l_shipmode, OLD.l_extendedprice * (1 - OLD.l_discount));
    CALL add_item(1, NEW.l_orderkey, NEW.l_partkey, NEW.l_quantity, NEW.l_shipmode, NEW.l_extendedprice * (1 - NEW.l_discount));
  END IF;
  IF (OLD.l_suppkey, OLD.l_shipdate) <> (NEW.l_suppkey, NEW.l_shipdate) THEN
    CALL add_delivery(OLD.l_suppkey, OLD.l_shipdate, -1, -(OLD.l_returnflag = 'R'));
    CALL add_delivery(NEW.l_suppkey, NEW.l_shipdate, 1, NEW.l_returnflag = 'R');
  ELSEIF OLD.l_returnflag <> NEW.l_returnflag THEN
    CALL add_delivery(NEW.l_suppkey, NEW.l_shipdate, 0, (NEW.l_returnflag = 'R') - (OLD.l_returnflag = 'R'));
  END IF;
END//
-- An order, a customer or a part that moves takes its totals along. The foreign keys see to it that a new or an erased one has none.
CREATE TRIGGER move_order AFTER UPDATE ON orders FOR EACH ROW
IF (OLD.o_orderdate, OLD.o_custkey) <> (NEW.o_orderdate, NEW.o_custkey) THEN
  BEGIN
    DECLARE v_mode varchar(10);
    DECLARE v_revenue decimal(24, 4);
    DECLARE sold CURSOR FOR SELECT l_shipmode, l_extendedprice * (1 - l_discount) FROM lineitem WHERE l_orderkey = NEW.o_orderkey;
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE sold;
    OPEN sold;
    LOOP
      FETCH sold INTO v_mode, v_revenue;
      CALL add_sale(OLD.o_orderdate, OLD.o_custkey, v_mode, -1, -v_revenue);
      CALL add_sale(NEW.o_orderdate, NEW.o_custkey, v_mode, 1, v_revenue);
    END LOOP;
  END;
END IF//
-- The two UPDATEs in each of these carry over a change of case or accent, which the keys ignore.
CREATE TRIGGER move_customer AFTER UPDATE ON customer FOR EACH ROW
IF (OLD.c_nationkey, CAST(OLD.c_mktsegment AS BINARY)) <> (NEW.c_nationkey, CAST(NEW.c_mktsegment AS BINARY)) THEN
  BEGIN
    DECLARE v_items int;
    DECLARE v_revenue decimal(24, 4);
    SELECT COALESCE(SUM(items), 0), COALESCE(SUM(revenue), 0) INTO v_items, v_revenue FROM customer_totals
    WHERE nation = OLD.c_nationkey AND segment = OLD.c_mktsegment AND customer = OLD.c_custkey;
    CALL add_total('customer', NULL, OLD.c_mktsegment, OLD.c_nationkey, OLD.c_custkey, -v_items, -v_revenue);
    CALL add_total('customer', NULL, NEW.c_mktsegment, NEW.c_nationkey, NEW.c_custkey, v_items, v_revenue);
    UPDATE customer_totals SET segment = NEW.c_mktsegment WHERE nation = NEW.c_nationkey AND segment = NEW.c_mktsegment AND customer = NEW.c_custkey;
    UPDATE side_rows SET label = NEW.c_mktsegment WHERE summary = 'customer' AND label = NEW.c_mktsegment AND id = NEW.c_custkey;
  END;
END IF//
CREATE TRIGGER move_part AFTER UPDATE ON part FOR EACH ROW
IF CAST(OLD.p_brand AS BINARY) <> CAST(NEW.p_brand AS BINARY) THEN
  BEGIN
    DECLARE v_items int;
    DECLARE v_quantity bigint;
    SELECT COALESCE(SUM(items), 0), COALESCE(SUM(quantity), 0) INTO v_items, v_quantity FROM part_totals WHERE brand = OLD.p_brand AND part = OLD.p_partkey;
    CALL add_total('part', NULL, OLD.p_brand, NULL, OLD.p_partkey, -v_items, -v_quantity);
    CALL add_total('part', NULL, NEW.p_brand, NULL, NEW.p_partkey, v_items, v_quantity);
    UPDATE part_totals SET brand = NEW.p_brand WHERE brand = NEW.p_brand AND part = NEW.p_partkey;
    UPDATE side_rows SET label = NEW.p_brand WHERE summary = 'part' AND label = NEW.p_brand AND id = NEW.p_partkey;
  END;
END IF//
DELIMITER ;

-- A main row is the true figure less its side rows. At READ COMMITTED each statement reads both from one snapshot and locks neither, so the traffic goes on.
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
INSERT INTO day_totals SELECT day, mode, '', SUM(items), SUM(revenue)
FROM (TABLE daily_sales UNION ALL SELECT day, mode, -items, -revenue FROM day_totals) figures GROUP BY 1, 2 ORDER BY 1, 2;
INSERT INTO part_totals SELECT brand, part, '', SUM(items), SUM(quantity)
FROM (TABLE part_sales UNION ALL SELECT brand, part, -items, -quantity FROM part_totals) figures GROUP BY 1, 2 ORDER BY 1, 2;
INSERT INTO customer_totals SELECT nation, segment, customer, '', SUM(items), SUM(revenue)
FROM (TABLE customer_sales UNION ALL SELECT nation, segment, customer, -items, -revenue FROM customer_totals) figures GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
INSERT INTO supplier_totals SELECT supplier, new_year, '', SUM(items), SUM(returned)
FROM (SELECT l_suppkey AS supplier, l_shipdate - INTERVAL (DAYOFYEAR(l_shipdate) - 1) DAY AS new_year, COUNT(*) AS items, SUM(l_returnflag = 'R') AS returned
      FROM lineitem GROUP BY 1, 2
      UNION ALL SELECT supplier, new_year, -items, -returned FROM supplier_totals) figures GROUP BY 1, 2 ORDER BY 1, 2;
DO RELEASE_LOCK('keeper of totals');

-- With no GROUP BY a view merges into its report, which reads one range of a key and fills no temporary table for the view.
-- The subqueries run only while there are side rows. Then the first row of each figure stands for the sum of them all.
CREATE OR REPLACE ALGORITHM = MERGE VIEW daily_sales AS
SELECT t.day, t.mode,
  CAST(IF(side.slot IS NULL, t.items, (SELECT SUM(s.items) FROM day_totals s WHERE s.day = t.day AND s.mode = t.mode)) AS SIGNED) AS items,
  CAST(IF(side.slot IS NULL, t.revenue, (SELECT SUM(s.revenue) FROM day_totals s WHERE s.day = t.day AND s.mode = t.mode)) AS DECIMAL(39, 4)) AS revenue
FROM (SELECT MAX(slot) AS slot FROM side_rows) side JOIN day_totals t
WHERE IF(side.slot IS NULL, t.items > 0, t.slot = (SELECT IF(SUM(s.items) > 0, MIN(s.slot), NULL) FROM day_totals s WHERE s.day = t.day AND s.mode = t.mode));

CREATE OR REPLACE ALGORITHM = MERGE VIEW part_sales AS
SELECT t.brand, t.part,
  CAST(IF(side.slot IS NULL, t.items, (SELECT SUM(s.items) FROM part_totals s WHERE s.brand = t.brand AND s.part = t.part)) AS SIGNED) AS items,
  CAST(IF(side.slot IS NULL, t.quantity, (SELECT SUM(s.quantity) FROM part_totals s WHERE s.brand = t.brand AND s.part = t.part)) AS DECIMAL(32, 0)) AS quantity
FROM (SELECT MAX(slot) AS slot FROM side_rows) side JOIN part_totals t
WHERE IF(side.slot IS NULL, t.items > 0, t.slot = (SELECT IF(SUM(s.items) > 0, MIN(s.slot), NULL) FROM part_totals s WHERE s.brand = t.brand AND s.part = t.part));

CREATE OR REPLACE ALGORITHM = MERGE VIEW customer_sales AS
SELECT t.nation, t.segment, t.customer,
  CAST(IF(side.slot IS NULL, t.items,
    (SELECT SUM(s.items) FROM customer_totals s WHERE s.nation = t.nation AND s.segment = t.segment AND s.customer = t.customer)) AS SIGNED) AS items,
  CAST(IF(side.slot IS NULL, t.revenue,
    (SELECT SUM(s.revenue) FROM customer_totals s WHERE s.nation = t.nation AND s.segment = t.segment AND s.customer = t.customer)) AS DECIMAL(39, 4)) AS revenue
FROM (SELECT MAX(slot) AS slot FROM side_rows) side JOIN customer_totals t
WHERE IF(side.slot IS NULL, t.items > 0,
  t.slot = (SELECT IF(SUM(s.items) > 0, MIN(s.slot), NULL) FROM customer_totals s WHERE s.nation = t.nation AND s.segment = t.segment AND s.customer = t.customer));

CREATE OR REPLACE ALGORITHM = MERGE VIEW supplier_years AS
SELECT t.supplier, YEAR(t.new_year) AS year,
  CAST(IF(side.slot IS NULL, t.items, (SELECT SUM(s.items) FROM supplier_totals s WHERE s.supplier = t.supplier AND s.new_year = t.new_year)) AS SIGNED) AS items,
  CAST(IF(side.slot IS NULL, t.returned,
    (SELECT SUM(s.returned) FROM supplier_totals s WHERE s.supplier = t.supplier AND s.new_year = t.new_year)) AS DECIMAL(23, 0)) AS returned
FROM (SELECT MAX(slot) AS slot FROM side_rows) side JOIN supplier_totals t
WHERE IF(side.slot IS NULL, t.items > 0,
  t.slot = (SELECT IF(SUM(s.items) > 0, MIN(s.slot), NULL) FROM supplier_totals s WHERE s.supplier = t.supplier AND s.new_year = t.new_year));

-- The old secondary indexes are packed full, so new orders soon split every page in two. Rebuilt online with a little slack, they don't split.
-- That saves log, and the space that pays for the covering indexes, with which the four other reads never visit their tables.
SET GLOBAL innodb_fill_factor = 94;
ALTER TABLE lineitem ADD INDEX lineitem_part_rebuilt (l_partkey, l_suppkey), ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE lineitem DROP INDEX lineitem_part, RENAME INDEX lineitem_part_rebuilt TO lineitem_part, ALGORITHM = INPLACE, LOCK = NONE;
SET GLOBAL innodb_fill_factor = 96;
ALTER TABLE orders ADD INDEX orders_open (o_orderstatus, o_orderpriority, o_orderkey, o_custkey), FORCE, ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE partsupp ADD INDEX partsupp_low_stock (ps_suppkey, ps_availqty), ALGORITHM = INPLACE, LOCK = NONE;
SET GLOBAL innodb_fill_factor = 92;
ALTER TABLE day_totals FORCE, ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE part_totals FORCE, ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE customer_totals FORCE, ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE supplier_totals FORCE, ALGORITHM = INPLACE, LOCK = NONE;
SET GLOBAL innodb_fill_factor = 100;
ALTER TABLE part ADD INDEX part_size (p_size, p_partkey, p_name, p_retailprice), ALGORITHM = INPLACE, LOCK = NONE;
ALTER TABLE customer ADD INDEX customer_name (c_name, c_mktsegment), ALGORITHM = INPLACE, LOCK = NONE;
ANALYZE TABLE lineitem, orders, partsupp, part, customer, day_totals, part_totals, customer_totals, supplier_totals, side_rows;
