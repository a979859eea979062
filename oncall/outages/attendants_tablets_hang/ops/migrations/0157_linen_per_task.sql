START TRANSACTION;
DROP TRIGGER linen_moves_stock;
ALTER TABLE housekeeping_tasks ADD COLUMN linen_pieces smallint NOT NULL DEFAULT 0;
ALTER TABLE linen_moves ADD COLUMN task_id int;
DELIMITER //
CREATE TRIGGER linen_moves_stock AFTER INSERT ON linen_moves FOR EACH ROW
BEGIN
  UPDATE linen_stock SET on_hand = on_hand + NEW.quantity WHERE property_id = NEW.property_id AND item_id = NEW.item_id AND NEW.reason <> 'rewash';
  UPDATE housekeeping_tasks SET linen_pieces = linen_pieces + ABS(NEW.quantity) WHERE id = NEW.task_id;
END//
DELIMITER ;
COMMIT;
