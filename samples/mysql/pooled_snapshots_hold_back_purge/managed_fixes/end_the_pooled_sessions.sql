DELIMITER //
CREATE PROCEDURE end_sessions()
BEGIN
  DECLARE session_id bigint;
  DECLARE sessions CURSOR FOR SELECT processlist_id FROM performance_schema.session_connect_attrs
    WHERE attr_name = 'program_name' AND attr_value = 'wall-charts';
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
