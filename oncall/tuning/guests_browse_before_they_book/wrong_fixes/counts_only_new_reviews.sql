-- The totals miss what the moderators change and delete.
CREATE TABLE rating_totals (PRIMARY KEY (property_id, room_type_id))
SELECT property_id, room_type_id, COUNT(*) AS reviews, SUM(score) AS points FROM stay_reviews WHERE is_published GROUP BY 1, 2;
CREATE TRIGGER count_review AFTER INSERT ON stay_reviews FOR EACH ROW
  UPDATE rating_totals SET reviews = reviews + 1, points = points + NEW.score WHERE property_id = NEW.property_id AND room_type_id = NEW.room_type_id AND NEW.is_published;
CREATE OR REPLACE VIEW room_ratings AS SELECT property_id, room_type_id, reviews, points / reviews AS score FROM rating_totals;
