ALTER TABLE linen_moves MODIFY reason enum('delivery', 'to_laundry', 'rewash') NOT NULL;
LOCK TABLES linen_moves WRITE, linen_stock WRITE;
DROP TRIGGER linen_moves_stock;
CREATE TRIGGER linen_moves_stock AFTER INSERT ON linen_moves FOR EACH ROW
  UPDATE linen_stock SET on_hand = on_hand + NEW.quantity WHERE property_id = NEW.property_id AND item_id = NEW.item_id AND NEW.reason <> 'rewash';
UNLOCK TABLES;
