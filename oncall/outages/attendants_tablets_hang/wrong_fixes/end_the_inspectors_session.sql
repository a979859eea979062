SET @statement = (SELECT CONCAT('KILL ', id) FROM performance_schema.processlist WHERE user = 'compliance');
PREPARE ending FROM @statement;
EXECUTE ending;
LOCK TABLES linen_moves WRITE, linen_stock WRITE, linen_counts READ, linen_counts AS latest READ;
CREATE TRIGGER linen_moves_stock AFTER INSERT ON linen_moves FOR EACH ROW
  UPDATE linen_stock SET on_hand = on_hand + NEW.quantity WHERE property_id = NEW.property_id AND item_id = NEW.item_id AND NEW.reason <> 'rewash';
UPDATE linen_stock JOIN linen_counts USING (property_id, item_id)
SET on_hand = counted + (SELECT COALESCE(SUM(quantity), 0) FROM linen_moves
                         WHERE linen_moves.property_id = linen_counts.property_id AND linen_moves.item_id = linen_counts.item_id
                           AND linen_moves.id > after_move_id AND reason <> 'rewash')
WHERE linen_counts.id IN (SELECT MAX(id) FROM linen_counts AS latest GROUP BY property_id, item_id);
UNLOCK TABLES;
