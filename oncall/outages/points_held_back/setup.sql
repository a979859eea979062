CREATE TABLE consent_choices (id int AUTO_INCREMENT PRIMARY KEY, token char(20) NOT NULL UNIQUE, guest_id int NOT NULL, medium enum('email', 'sms') NOT NULL,
  is_wanted bool NOT NULL, remark varchar(200), KEY (guest_id, medium));
CREATE USER consent_owner ACCOUNT LOCK;
GRANT EXECUTE ON appdb.* TO consent_owner;
GRANT SELECT, INSERT ON appdb.consent_choices TO consent_owner;
GRANT SELECT, UPDATE ON appdb.marketing_consents TO consent_owner;
DELIMITER //
CREATE DEFINER = consent_owner PROCEDURE record_choice(p_token char(20), p_guest int, p_medium varchar(5), p_wanted bool)
BEGIN
  DECLARE v_remark varchar(200);
  BEGIN
    DECLARE EXIT HANDLER FOR SQLEXCEPTION GET DIAGNOSTICS CONDITION 1 v_remark = MESSAGE_TEXT;
    UPDATE marketing_consents SET by_email = IF(p_medium = 'email', p_wanted, by_email), by_sms = IF(p_medium = 'sms', p_wanted, by_sms) WHERE guest_id = p_guest;
  END;
  INSERT INTO consent_choices (token, guest_id, medium, is_wanted, remark) VALUES (p_token, p_guest, p_medium, p_wanted, v_remark);
END//
DELIMITER ;
INSERT INTO consent_choices (token, guest_id, medium, is_wanted)
SELECT LEFT(SHA2(CONCAT('choice', guest_id), 256), 20), guest_id, 'email', by_email FROM marketing_consents WHERE guest_id % 7 = 0 ORDER BY guest_id * 37 % 101, guest_id;
