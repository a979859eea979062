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
LOCK TABLES key_cards WRITE, lock_commands WRITE;
ALTER TABLE lock_commands DROP FOREIGN KEY lock_commands_key;
ALTER TABLE key_cards MODIFY id bigint NOT NULL AUTO_INCREMENT, ALGORITHM = COPY;
ALTER TABLE lock_commands MODIFY key_id bigint NOT NULL;
ALTER TABLE lock_commands ADD CONSTRAINT lock_commands_key FOREIGN KEY (key_id) REFERENCES key_cards (id);
UNLOCK TABLES;
