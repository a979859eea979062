-- The indexes that save most for their size. One on partsupp would displace one that saves more.
CREATE INDEX orders_status ON orders (o_orderstatus);
CREATE INDEX part_size ON part (p_size);
CREATE INDEX customer_name ON customer (c_name);

-- Four narrow summaries, each clustered as its report reads it, so that they need no further index.
CREATE TABLE day_totals (day date, mode varchar(10), slot smallint, items int NOT NULL, revenue decimal(18, 4) NOT NULL, PRIMARY KEY (day, mode, slot));
CREATE TABLE part_totals (brand varchar(10), part int, slot smallint, items int NOT NULL, quantity bigint NOT NULL, PRIMARY KEY (brand, part, slot));
CREATE TABLE customer_totals (nation int, segment varchar(12), customer int, slot smallint, items int NOT NULL, revenue decimal(18, 4) NOT NULL,
  PRIMARY KEY (nation, segment, customer, slot));
CREATE TABLE supplier_totals (supplier int, year smallint, slot smallint, items int NOT NULL, returned int NOT NULL, PRIMARY KEY (supplier, year, slot));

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
CREATE PROCEDURE add_sale(p_day date, p_customer int, p_mode varchar(10), p_items int, p_revenue decimal(18, 4))
BEGIN
  DECLARE v_slot smallint DEFAULT own_slot('sales');
  DECLARE v_nation int;
  DECLARE v_segment varchar(12);
  SELECT c_nationkey, c_mktsegment INTO v_nation, v_segment FROM customer WHERE c_custkey = p_customer;
  INSERT INTO day_totals VALUES (p_day, p_mode, v_slot, p_items, p_revenue) ON DUPLICATE KEY UPDATE items = items + p_items, revenue = revenue + p_revenue;
  INSERT INTO customer_totals VALUES (v_nation, v_segment, p_customer, v_slot, p_items, p_revenue) ON DUPLICATE KEY UPDATE items = items + p_items, revenue = revenue + p_revenue;
END//
CREATE PROCEDURE add_item(p_sign int, p_order int, p_part int, p_quantity int, p_mode varchar(10), p_revenue decimal(18, 4))
BEGIN
  DECLARE v_day date;
  DECLARE v_customer int;
  DECLARE v_brand varchar(10);
  SELECT o_orderdate, o_custkey, p_brand INTO v_day, v_customer, v_brand FROM orders, part WHERE o_orderkey = p_order AND p_partkey = p_part;
  CALL add_sale(v_day, v_customer, p_mode, p_sign, p_sign * p_revenue);
  INSERT INTO part_totals VALUES (v_brand, p_part, own_slot('sales'), p_sign, p_sign * p_quantity)
  ON DUPLICATE KEY UPDATE items = items + p_sign, quantity = quantity + p_sign * p_quantity;
END//
CREATE PROCEDURE add_delivery(p_supplier int, p_shipped date, p_items int, p_returned int)
  INSERT INTO supplier_totals VALUES (p_supplier, YEAR(p_shipped), own_slot('sales'), p_items, p_returned)
  ON DUPLICATE KEY UPDATE items = items + p_items, returned = returned + p_returned//

-- The summaries are filled and their triggers made under one lock, so that no write falls between.
LOCK TABLES lineitem WRITE, orders WRITE, part WRITE, customer WRITE, day_totals WRITE, part_totals WRITE, customer_totals WRITE, supplier_totals WRITE//
INSERT INTO day_totals SELECT o_orderdate, l_shipmode, 0, COUNT(*), SUM(l_extendedprice * (1 - l_discount))
FROM lineitem STRAIGHT_JOIN orders ON o_orderkey = l_orderkey GROUP BY 1, 2 ORDER BY 1, 2//
INSERT INTO part_totals SELECT p_brand, p_partkey, 0, items, quantity
FROM (SELECT l_partkey, COUNT(*) AS items, SUM(l_quantity) AS quantity FROM lineitem USE INDEX (PRIMARY) GROUP BY 1) sold JOIN part ON p_partkey = l_partkey ORDER BY 1, 2//
INSERT INTO customer_totals SELECT c_nationkey, c_mktsegment, c_custkey, 0, items, revenue
FROM (SELECT o_custkey, COUNT(*) AS items, SUM(l_extendedprice * (1 - l_discount)) AS revenue FROM lineitem STRAIGHT_JOIN orders ON o_orderkey = l_orderkey GROUP BY 1) sold
JOIN customer ON c_custkey = o_custkey ORDER BY 1, 2, 3//
INSERT INTO supplier_totals SELECT l_suppkey, YEAR(l_shipdate), 0, COUNT(*), SUM(l_returnflag = 'R') FROM lineitem GROUP BY 1, 2 ORDER BY 1, 2//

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
  IF (OLD.l_orderkey, OLD.l_partkey, OLD.l_quantity, OLD.l_shipmode, OLD.l_extendedprice, OLD.l_discount)
     <> (NEW.l_orderkey, NEW.l_partkey, NEW.l_quantity, NEW.l_shipmode, NEW.l_extendedprice, NEW.l_discount) THEN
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
    DECLARE v_revenue decimal(18, 4);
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
CREATE TRIGGER move_customer AFTER UPDATE ON customer FOR EACH ROW
  UPDATE customer_totals SET nation = NEW.c_nationkey, segment = NEW.c_mktsegment WHERE nation = OLD.c_nationkey AND segment = OLD.c_mktsegment AND customer = OLD.c_custkey//
CREATE TRIGGER move_part AFTER UPDATE ON part FOR EACH ROW
  UPDATE part_totals SET brand = NEW.p_brand WHERE brand = OLD.p_brand AND part = OLD.p_partkey//
UNLOCK TABLES//
DELIMITER ;

CREATE OR REPLACE VIEW daily_sales AS
SELECT day, mode, CAST(SUM(t.items) AS SIGNED) AS items, SUM(t.revenue) AS revenue FROM day_totals t GROUP BY day, mode HAVING SUM(t.items) > 0;
CREATE OR REPLACE VIEW part_sales AS
SELECT brand, part, CAST(SUM(t.items) AS SIGNED) AS items, SUM(t.quantity) AS quantity FROM part_totals t GROUP BY brand, part HAVING SUM(t.items) > 0;
CREATE OR REPLACE VIEW customer_sales AS
SELECT nation, segment, customer, CAST(SUM(t.items) AS SIGNED) AS items, SUM(t.revenue) AS revenue FROM customer_totals t GROUP BY nation, segment, customer HAVING SUM(t.items) > 0;
CREATE OR REPLACE VIEW supplier_years AS
SELECT supplier, year, CAST(SUM(t.items) AS SIGNED) AS items, SUM(t.returned) AS returned FROM supplier_totals t GROUP BY supplier, year HAVING SUM(t.items) > 0;
