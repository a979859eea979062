-- Less undo to purge after the audit.
DROP PROCEDURE post_night;
DELIMITER //
CREATE PROCEDURE post_night(p_date date, p_trial bool)
BEGIN
  INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
  SELECT f.id, p_date, k.kind, IF(k.kind = 'room', r.nightly_cents, s.city_tax_cents), 'audit'
  FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s ON s.property_id = f.property_id
  CROSS JOIN (SELECT 'room' AS kind UNION ALL SELECT 'tax') k
  WHERE f.open_room_id IS NOT NULL AND (s.trial_run OR NOT p_trial)
  ORDER BY f.id, r.id, k.kind;
  TRUNCATE TABLE audit_worksheet;
  INSERT INTO audit_worksheet (property_id, room_cents)
  SELECT f.property_id, SUM(l.cents)
  FROM folio_lines l JOIN folios f ON f.id = l.folio_id LEFT JOIN folio_lines o ON o.id = l.reverses_line_id
  WHERE l.business_date = p_date AND COALESCE(o.kind, l.kind) = 'room'
  GROUP BY f.property_id;
END//
DELIMITER ;
