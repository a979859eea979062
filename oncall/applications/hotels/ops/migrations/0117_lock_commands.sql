CREATE TRIGGER key_cards_tell_locks AFTER UPDATE ON key_cards FOR EACH ROW
  INSERT INTO lock_commands (key_id, room_id, request) SELECT NEW.id, NEW.room_id, NEW.revoked_by FROM DUAL WHERE NEW.status = 'revoked' AND OLD.status <> 'revoked';
