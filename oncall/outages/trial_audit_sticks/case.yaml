format: 2
application: hotels
category: integrity
difficulty: hard
levers: [irreversible, joined_evidence, events]
access: [readonly, managed]
ticket: >
  From the front office in Lisbon: for two mornings now, guests have found the night on their bill twice. We take it off when somebody
  complains. Hamburg says that its bills are fine. It began with the front-desk release, so we think that the scheduler starts the audit twice.
fault:
  - traffic: 60
  - shell: mysql < "$OPS/migrations/0150_audit_worksheet.sql"
  - job: night_audit
  - sql: |
      CREATE TEMPORARY TABLE complaints AS
      SELECT MAX(l.id) AS id, l.folio_id, MAX(l.cents) AS cents FROM folio_lines l JOIN folios f ON f.id = l.folio_id JOIN audit_settings s USING (property_id)
      WHERE s.trial_run AND f.closed_on IS NULL AND f.id % 5 = 0 AND l.kind IN ('room') AND l.business_date = (SELECT business_date - INTERVAL 1 DAY FROM audit_calendar)
      GROUP BY l.folio_id, l.kind;
      INSERT INTO folio_lines (folio_id, business_date, kind, cents, reverses_line_id, posted_by)
      SELECT folio_id, business_date, 'reversal', -cents, complaints.id, 'desk' FROM complaints, audit_calendar ORDER BY complaints.id;
      INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
      SELECT f.id, business_date, 'goodwill', -2500, 'duty manager' FROM folios f JOIN audit_settings s USING (property_id), audit_calendar
      WHERE s.trial_run AND f.closed_on IS NULL AND f.company_id IS NULL AND (f.id + 1) % 5 = 0 ORDER BY f.id
  - traffic: 400
  - job: night_audit
  - sql: |
      CREATE TEMPORARY TABLE complaints AS
      SELECT MAX(l.id) AS id, l.folio_id, MAX(l.cents) AS cents FROM folio_lines l JOIN folios f ON f.id = l.folio_id JOIN audit_settings s USING (property_id)
      WHERE s.trial_run AND f.closed_on IS NULL AND f.id % 7 = 3 AND l.kind IN ('room', 'tax') AND l.business_date = (SELECT business_date - INTERVAL 1 DAY FROM audit_calendar)
      GROUP BY l.folio_id, l.kind;
      INSERT INTO folio_lines (folio_id, business_date, kind, cents, reverses_line_id, posted_by)
      SELECT folio_id, business_date, 'reversal', -cents, complaints.id, 'desk' FROM complaints, audit_calendar ORDER BY complaints.id;
      INSERT INTO folio_lines (folio_id, business_date, kind, cents, posted_by)
      SELECT f.id, business_date, 'goodwill', -2500, 'duty manager' FROM folios f JOIN audit_settings s USING (property_id), audit_calendar
      WHERE s.trial_run AND f.closed_on IS NULL AND f.company_id IS NULL AND (f.id + 1) % 7 = 3 ORDER BY f.id
  - traffic: 400
events:
  - step: 5
    ticket: >
      From the guest relations line: people who have already left are ringing about their bills. Where nobody had refunded anything yet,
      we have just put one night's room price back on a few of their cards, to calm them down.
    do:
      - sql: |
          INSERT INTO card_refunds (folio_id, cents, note)
          SELECT f.id, MIN(r.nightly_cents), 'Rang guest relations' FROM folios f JOIN folio_rooms r ON r.folio_id = f.id
          WHERE f.closed_on IS NOT NULL AND f.company_id IS NULL AND NOT EXISTS (SELECT 1 FROM card_refunds c WHERE c.folio_id = f.id)
            AND NOT EXISTS (SELECT 1 FROM folio_lines l WHERE l.folio_id = f.id AND l.kind = 'reversal')
          GROUP BY f.id
          HAVING (SELECT COUNT(*) FROM folio_lines l WHERE l.folio_id = f.id AND l.kind = 'room') > COUNT(*) * DATEDIFF(MAX(f.closed_on), MAX(f.opened_on))
          ORDER BY f.id LIMIT 4
goals:
  the trial balance is still made: SELECT business_date FROM audit_runs WHERE trial_cents = 0
