SET GLOBAL time_zone = 'SYSTEM';
DELIMITER //
CREATE PROCEDURE end_shifted_sessions()
BEGIN
  DECLARE v_id bigint;
  DECLARE v_done bool DEFAULT FALSE;
  DECLARE shifted CURSOR FOR
    SELECT t.processlist_id FROM performance_schema.threads t JOIN performance_schema.variables_by_thread v USING (thread_id)
    WHERE t.processlist_user = 'app' AND v.variable_name = 'time_zone' AND v.variable_value <> @@GLOBAL.time_zone;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_done = TRUE;
  OPEN shifted;
  FETCH shifted INTO v_id;
  WHILE NOT v_done DO
    KILL v_id;
    FETCH shifted INTO v_id;
  END WHILE;
END//
DELIMITER ;
CALL end_shifted_sessions();
DROP PROCEDURE end_shifted_sessions;
DO SLEEP(0.2);
UPDATE transfers t LEFT JOIN agreed_pickups a ON a.transfer_id = t.id
SET t.needs_dispatch = TRUE,
    t.pickup_utc = COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE
WHERE t.pickup_utc <> COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE;
