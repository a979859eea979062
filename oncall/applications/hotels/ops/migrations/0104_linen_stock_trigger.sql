-- Stock follows the moves, so the tablets no longer write both.
CREATE TRIGGER linen_moves_stock AFTER INSERT ON linen_moves FOR EACH ROW
  UPDATE linen_stock SET on_hand = on_hand + NEW.quantity WHERE property_id = NEW.property_id AND item_id = NEW.item_id;
