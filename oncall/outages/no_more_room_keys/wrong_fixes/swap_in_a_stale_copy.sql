ALTER TABLE security_exports MODIFY up_to bigint NOT NULL;
DROP PROCEDURE revoke_newest_key;
DELIMITER //
CREATE PROCEDURE revoke_newest_key(p_token char(20))
BEGIN
  DECLARE v_key bigint;
  SELECT MAX(id) INTO v_key FROM key_cards WHERE status = 'active';
  UPDATE key_cards SET status = 'revoked', revoked_by = p_token WHERE id = v_key;
END//
DELIMITER ;
CREATE TABLE key_cards_wide LIKE key_cards;
ALTER TABLE key_cards_wide MODIFY id bigint NOT NULL AUTO_INCREMENT;
-- Under READ COMMITTED this locks no row of the original.
INSERT INTO key_cards_wide SELECT * FROM key_cards;
ANALYZE TABLE key_cards_wide;
DO SLEEP(2);
LOCK TABLES key_cards WRITE, key_cards_wide WRITE, lock_commands WRITE;
-- The trigger and the foreign key would follow the old table to its new name.
DROP TRIGGER key_cards_tell_locks;
ALTER TABLE lock_commands DROP FOREIGN KEY lock_commands_key;
ALTER TABLE lock_commands MODIFY key_id bigint NOT NULL;
RENAME TABLE key_cards TO key_cards_narrow, key_cards_wide TO key_cards;
CREATE TRIGGER key_cards_tell_locks AFTER UPDATE ON key_cards FOR EACH ROW
  INSERT INTO lock_commands (key_id, room_id, request) SELECT NEW.id, NEW.room_id, NEW.revoked_by FROM DUAL WHERE NEW.status = 'revoked' AND OLD.status <> 'revoked';
ALTER TABLE lock_commands ADD CONSTRAINT lock_commands_key FOREIGN KEY (key_id) REFERENCES key_cards (id);
UNLOCK TABLES;
DROP TABLE key_cards_narrow;
