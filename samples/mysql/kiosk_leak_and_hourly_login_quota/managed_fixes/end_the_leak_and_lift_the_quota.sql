DELIMITER //
CREATE PROCEDURE end_sessions()
BEGIN
  DECLARE session_id bigint;
  DECLARE sessions CURSOR FOR SELECT id FROM performance_schema.processlist WHERE user = 'kiosk';
  DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
  OPEN sessions;
  LOOP
    FETCH sessions INTO session_id;
    KILL session_id;
  END LOOP;
END //
DELIMITER ;
CALL end_sessions();
DROP PROCEDURE end_sessions;
ALTER USER app WITH MAX_CONNECTIONS_PER_HOUR 0;
