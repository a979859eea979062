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
  DELETE FROM audit_worksheet;
  INSERT INTO audit_worksheet (property_id, room_cents)
  SELECT f.property_id, SUM(l.cents)
  FROM folio_lines l JOIN folios f ON f.id = l.folio_id LEFT JOIN folio_lines o ON o.id = l.reverses_line_id
  WHERE l.business_date = p_date AND COALESCE(o.kind, l.kind) = 'room'
  GROUP BY f.property_id;
END//
DELIMITER ;
START TRANSACTION;
-- Check-outs wait for this row, so no folio closes meanwhile.
SELECT business_date INTO @today FROM audit_calendar WHERE id = 1 FOR UPDATE;
CREATE TEMPORARY TABLE surplus AS
SELECT l.id, l.folio_id, l.kind, l.cents, f.property_id, f.company_id, f.closed_on IS NULL AS is_open
FROM (SELECT l.*, ROW_NUMBER() OVER (PARTITION BY l.folio_id, l.business_date, l.kind, l.cents ORDER BY l.id) AS copy
      FROM folio_lines l LEFT JOIN folio_lines r ON r.reverses_line_id = l.id WHERE l.kind IN ('room', 'tax') AND r.id IS NULL) l
JOIN folios f ON f.id = l.folio_id
WHERE l.copy > (SELECT COUNT(*) FROM folio_rooms r WHERE r.folio_id = l.folio_id AND (l.kind = 'tax' OR r.nightly_cents = l.cents));
INSERT INTO folio_lines (folio_id, business_date, kind, cents, reverses_line_id, posted_by)
SELECT folio_id, @today, 'reversal', -cents, id, 'on call' FROM surplus WHERE is_open ORDER BY id;
INSERT INTO card_refunds (folio_id, cents, note)
SELECT folio_id, owed, 'Nights posted twice' FROM (
  SELECT folio_id, SUM(cents) - (SELECT COALESCE(SUM(r.cents), 0) FROM card_refunds r WHERE r.folio_id = s.folio_id) AS owed
  FROM surplus s WHERE NOT is_open GROUP BY folio_id) cards WHERE owed > 0;
INSERT INTO revenue_adjustments (property_id, cents, note)
SELECT property_id, -SUM(cents), 'Nights posted twice' FROM surplus WHERE kind = 'room' AND NOT is_open GROUP BY property_id;
COMMIT;
