-- InnoDB fetches up to 100 rows ahead whatever the LIMIT, so a list gains much by a covering index. There is room for the busier one's.
CREATE INDEX newest ON stay_reviews (property_id, language, is_published, stayed_on, id, score, body);
CREATE INDEX helpful ON stay_reviews (property_id, is_published, votes);

-- With the night as a plain equality, the first open offer in this index is the cheapest.
CREATE INDEX prices ON web_offers (property_id, night, cents, is_open);
DROP FUNCTION from_price;
CREATE FUNCTION from_price(p_property int, p_night date) RETURNS int READS SQL DATA
  RETURN (SELECT cents FROM web_offers FORCE INDEX (prices) WHERE property_id = p_property AND night = p_night AND is_open ORDER BY cents LIMIT 1);

-- The filter on the guest now reaches the reviews.
CREATE OR REPLACE VIEW reviewer_profiles AS
SELECT g.id AS guest_id, g.first_name, g.country, COUNT(r.id) AS reviews, SUM(r.votes) AS votes
FROM guests g LEFT JOIN stay_reviews r ON r.guest_id = g.id AND r.is_published GROUP BY g.id;

-- The owners' dashboard groups in the order of an index, and needs no temporary table.
CREATE INDEX scores ON guest_reviews (property_id, score);

-- Two summaries. Both searches read that of the holds, so it has a covering index for the second: holds are few beside searches.
CREATE TABLE rating_totals (property_id int, room_type_id int, slot smallint, reviews int NOT NULL, points int NOT NULL, PRIMARY KEY (property_id, room_type_id, slot));
CREATE TABLE hold_totals (property_id int, room_type_id int, night date, slot smallint, holds int NOT NULL, rooms int NOT NULL,
  PRIMARY KEY (property_id, room_type_id, night, slot), KEY by_night (night, room_type_id, property_id, holds, rooms));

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
CREATE PROCEDURE add_rating(p_sign int, p_property int, p_type int, p_score int, p_is_published bool)
IF p_is_published THEN
  INSERT INTO rating_totals VALUES (p_property, p_type, own_slot('ratings'), p_sign, p_sign * p_score)
  ON DUPLICATE KEY UPDATE reviews = reviews + p_sign, points = points + p_sign * p_score;
END IF//
CREATE PROCEDURE add_hold(p_sign int, p_property int, p_type int, p_night date, p_rooms int, p_counts bool)
IF p_counts THEN
  INSERT INTO hold_totals VALUES (p_property, p_type, p_night, own_slot('holds'), p_sign, p_sign * p_rooms)
  ON DUPLICATE KEY UPDATE holds = holds + p_sign, rooms = rooms + p_sign * p_rooms;
END IF//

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

LOCK TABLES room_holds WRITE, hold_totals WRITE//
INSERT INTO hold_totals SELECT property_id, room_type_id, night, 0, COUNT(*), SUM(rooms) FROM room_holds WHERE status <> 'released' GROUP BY 1, 2, 3 ORDER BY 1, 2, 3//
CREATE TRIGGER count_new_hold AFTER INSERT ON room_holds FOR EACH ROW CALL add_hold(1, NEW.property_id, NEW.room_type_id, NEW.night, NEW.rooms, NEW.status <> 'released')//
CREATE TRIGGER count_erased_hold AFTER DELETE ON room_holds FOR EACH ROW CALL add_hold(-1, OLD.property_id, OLD.room_type_id, OLD.night, OLD.rooms, OLD.status <> 'released')//
CREATE TRIGGER count_changed_hold AFTER UPDATE ON room_holds FOR EACH ROW
BEGIN
  CALL add_hold(-1, OLD.property_id, OLD.room_type_id, OLD.night, OLD.rooms, OLD.status <> 'released');
  CALL add_hold(1, NEW.property_id, NEW.room_type_id, NEW.night, NEW.rooms, NEW.status <> 'released');
END//
UNLOCK TABLES//
DELIMITER ;

CREATE OR REPLACE VIEW room_ratings AS
SELECT property_id, room_type_id, CAST(SUM(t.reviews) AS SIGNED) AS reviews, SUM(t.points) / SUM(t.reviews) AS score
FROM rating_totals t GROUP BY property_id, room_type_id HAVING SUM(t.reviews) > 0;
CREATE OR REPLACE VIEW availability AS
SELECT t.property_id, t.room_type_id, t.night, MAX(a.rooms) - SUM(t.rooms) AS rooms_left
FROM hold_totals t STRAIGHT_JOIN allotments a ON a.property_id = t.property_id AND a.room_type_id = t.room_type_id
GROUP BY t.property_id, t.room_type_id, t.night HAVING SUM(t.holds) > 0;
