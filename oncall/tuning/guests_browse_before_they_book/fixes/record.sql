-- A new index is built full, so its first writes split pages, and a split logs half a page. The next two tables are rebuilt with room, and the setting is put back.
SET GLOBAL innodb_fill_factor = 88;

-- InnoDB fetches up to 100 rows ahead whatever the LIMIT, so a list gains much by a covering index. There is room for the busier one's.
-- For the other list, a wide column before `body` makes that read-ahead 5 rows, since its buffer has 128 kB. The column is always NULL, and SELECT * skips it.
-- `by_votes` starts with the column of `by_property`, and takes its place.
ALTER TABLE stay_reviews
  ADD KEY newest_first (language, property_id, is_published, stayed_on DESC, id DESC, score, body),
  ADD KEY by_votes (property_id, is_published, votes),
  DROP KEY by_property,
  ADD COLUMN prefetch_pad varbinary(24000) INVISIBLE COMMENT 'Always NULL. Limits the read-ahead of helpful_reviews to 5 rows' AFTER stayed_on,
  ALGORITHM = INPLACE, LOCK = NONE;

-- With the night as a plain equality, the first open offer in this index is the cheapest. SELECT INTO reads fewer pages than a subquery in RETURN.
ALTER TABLE web_offers ADD KEY by_night_price (property_id, night, cents, is_open), DROP KEY by_property, FORCE, ALGORITHM = INPLACE, LOCK = NONE;
SET GLOBAL innodb_fill_factor = DEFAULT;
DELIMITER //
DROP FUNCTION from_price//
CREATE FUNCTION from_price(p_property int, p_night date) RETURNS int READS SQL DATA
BEGIN
  DECLARE v_cents int;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  SELECT cents INTO v_cents FROM web_offers FORCE INDEX (by_night_price) WHERE property_id = p_property AND night = p_night AND is_open ORDER BY cents LIMIT 1;
  RETURN v_cents;
END//
DELIMITER ;

-- The filter on the guest now reaches the reviews.
CREATE OR REPLACE VIEW reviewer_profiles AS
SELECT g.id AS guest_id, g.first_name, g.country, COUNT(r.id) AS reviews, SUM(r.votes) AS votes
FROM guests g LEFT JOIN stay_reviews r ON r.guest_id = g.id AND r.is_published GROUP BY g.id;

-- The owners' dashboard groups in the order of an index, and needs no temporary table.
CREATE INDEX scores ON guest_reviews (property_id, score);

-- The front desk and the night's jobs read a folio's lines from the index alone.
ALTER TABLE folio_lines ADD KEY by_folio (folio_id, id, kind, cents, reverses_line_id, business_date), DROP KEY folio_id, ALGORITHM = INPLACE, LOCK = NONE;

-- Two summaries. Both searches read that of the holds, so it has a covering index for the second: holds are few beside searches.
-- It also has a copy of the allotment, which saves a lookup for each row that a search returns.
CREATE TABLE rating_totals (property_id int, room_type_id int, slot smallint, reviews int NOT NULL, points int NOT NULL, PRIMARY KEY (property_id, room_type_id, slot));
CREATE TABLE hold_totals (room_type_id int, night date, property_id int, slot smallint, holds int NOT NULL, rooms int NOT NULL, allotted int,
  PRIMARY KEY (room_type_id, night, property_id, slot), KEY calendar (property_id, room_type_id, night, holds, rooms, allotted));

DELIMITER //
-- A connection writes only to the rows of the lowest slot that it can lease. So none waits for another, and a lone writer adds no rows.
-- FOR UPDATE SKIP LOCKED can't choose the slot: inside a trigger, it waits like a plain FOR UPDATE.
CREATE FUNCTION own_slot(p_summary varchar(30)) RETURNS smallint NO SQL
BEGIN
  DECLARE v_slot smallint DEFAULT 0;
  WHILE NOT GET_LOCK(CONCAT(p_summary, ' slot ', v_slot), 0) DO
    SET v_slot = v_slot + 1;
  END WHILE;
  RETURN v_slot;
END//
CREATE PROCEDURE add_rating(p_sign int, p_property int, p_type int, p_score int, p_is_published bool)
IF p_is_published THEN
  INSERT INTO rating_totals VALUES (p_property, p_type, own_slot('ratings'), p_sign, p_sign * p_score)
  ON DUPLICATE KEY UPDATE reviews = reviews + p_sign, points = points + p_sign * p_score;
END IF//
CREATE PROCEDURE add_hold(p_sign int, p_property int, p_type int, p_night date, p_rooms int, p_counts bool)
IF p_counts THEN
  BEGIN
    DECLARE v_slot smallint DEFAULT own_slot('holds');
    INSERT INTO hold_totals VALUES (p_type, p_night, p_property, v_slot, p_sign, p_sign * p_rooms, NULL)
    ON DUPLICATE KEY UPDATE holds = holds + p_sign, rooms = rooms + p_sign * p_rooms;
    -- Only a new row has to look up its allotment.
    IF ROW_COUNT() = 1 THEN
      UPDATE hold_totals SET allotted = (SELECT a.rooms FROM allotments a WHERE a.property_id = p_property AND a.room_type_id = p_type FOR SHARE)
      WHERE room_type_id = p_type AND night = p_night AND property_id = p_property AND slot = v_slot;
    END IF;
  END;
END IF//
CREATE PROCEDURE set_allotted(p_property int, p_type int, p_rooms int)
UPDATE hold_totals SET allotted = p_rooms WHERE property_id = p_property AND room_type_id = p_type//

-- Each summary is filled and its triggers made under one lock, so that no write falls between.
LOCK TABLES stay_reviews WRITE, rating_totals WRITE//
INSERT INTO rating_totals SELECT property_id, room_type_id, 0, COUNT(*), SUM(score) FROM stay_reviews WHERE is_published GROUP BY 1, 2//
CREATE TRIGGER count_new_review AFTER INSERT ON stay_reviews FOR EACH ROW CALL add_rating(1, NEW.property_id, NEW.room_type_id, NEW.score, NEW.is_published)//
CREATE TRIGGER count_erased_review AFTER DELETE ON stay_reviews FOR EACH ROW CALL add_rating(-1, OLD.property_id, OLD.room_type_id, OLD.score, OLD.is_published)//
-- A vote changes no total.
CREATE TRIGGER count_changed_review AFTER UPDATE ON stay_reviews FOR EACH ROW
IF (OLD.property_id, OLD.room_type_id, OLD.score, OLD.is_published) <> (NEW.property_id, NEW.room_type_id, NEW.score, NEW.is_published) THEN
  CALL add_rating(-1, OLD.property_id, OLD.room_type_id, OLD.score, OLD.is_published);
  CALL add_rating(1, NEW.property_id, NEW.room_type_id, NEW.score, NEW.is_published);
END IF//
UNLOCK TABLES//

LOCK TABLES room_holds WRITE, allotments WRITE, hold_totals WRITE//
INSERT INTO hold_totals
SELECT room_type_id, night, property_id, 0, COUNT(*), SUM(room_holds.rooms), MAX(allotments.rooms)
FROM room_holds LEFT JOIN allotments USING (property_id, room_type_id) WHERE status <> 'released' GROUP BY 1, 2, 3 ORDER BY 1, 2, 3//
CREATE TRIGGER count_new_hold AFTER INSERT ON room_holds FOR EACH ROW
CALL add_hold(1, NEW.property_id, NEW.room_type_id, NEW.night, NEW.rooms, NEW.status <> 'released')//
CREATE TRIGGER count_erased_hold AFTER DELETE ON room_holds FOR EACH ROW
CALL add_hold(-1, OLD.property_id, OLD.room_type_id, OLD.night, OLD.rooms, OLD.status <> 'released')//
CREATE TRIGGER count_changed_hold AFTER UPDATE ON room_holds FOR EACH ROW
IF (OLD.property_id, OLD.room_type_id, OLD.night, OLD.rooms, OLD.status = 'released')
   <> (NEW.property_id, NEW.room_type_id, NEW.night, NEW.rooms, NEW.status = 'released') THEN
  CALL add_hold(-1, OLD.property_id, OLD.room_type_id, OLD.night, OLD.rooms, OLD.status <> 'released');
  CALL add_hold(1, NEW.property_id, NEW.room_type_id, NEW.night, NEW.rooms, NEW.status <> 'released');
END IF//
CREATE TRIGGER copy_new_allotment AFTER INSERT ON allotments FOR EACH ROW CALL set_allotted(NEW.property_id, NEW.room_type_id, NEW.rooms)//
CREATE TRIGGER copy_erased_allotment AFTER DELETE ON allotments FOR EACH ROW CALL set_allotted(OLD.property_id, OLD.room_type_id, NULL)//
CREATE TRIGGER copy_changed_allotment AFTER UPDATE ON allotments FOR EACH ROW
BEGIN
  CALL set_allotted(OLD.property_id, OLD.room_type_id, NULL);
  CALL set_allotted(NEW.property_id, NEW.room_type_id, NEW.rooms);
END//
UNLOCK TABLES//
DELIMITER ;

ANALYZE TABLE stay_reviews, web_offers, guest_reviews, folio_lines, rating_totals, hold_totals;

CREATE OR REPLACE VIEW room_ratings AS
SELECT property_id, room_type_id, CAST(SUM(t.reviews) AS SIGNED) AS reviews, SUM(t.points) / SUM(t.reviews) AS score
FROM rating_totals t GROUP BY property_id, room_type_id HAVING SUM(t.reviews) > 0;
CREATE OR REPLACE VIEW availability AS
SELECT property_id, room_type_id, night, MAX(allotted) - SUM(rooms) AS rooms_left
FROM hold_totals GROUP BY room_type_id, night, property_id HAVING SUM(holds) > 0 AND MAX(allotted) IS NOT NULL;
