format: 2
application: energy
category: integrity
difficulty: hard
levers: [joined_evidence]
access: [readonly, managed]
ticket: >
  From Care: people are ringing to say that their reward for Sunday's saver session is far less than their in-home display
  led them to expect. We have smoothed a few over. Metering say that every meter has a full set of half hours, and suspect
  the gateway's new firmware.
fault:
  - traffic: 100
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/migrations/0164_plainer_periods.sql"
  - sql: |
      SELECT count(deliver_profile('dcc-1027-' || m || 'b', m, '2025-10-27', 'A', ARRAY(SELECT 80 + (m * 17 + p * p * 5) % 210 FROM generate_series(1, 48) p)))
      FROM generate_series(33, 80, 4) m;
      SELECT count(deliver_profile('dcc-1026-' || m || 'b', m, '2025-10-26', 'A', ARRAY(
          SELECT 65 + (m * 29 + p * p * 11) % 170 + CASE WHEN p IN (35, 36) AND m % 6 > 0 OR p IN (37, 38) AND m % 6 = 0 THEN 310 ELSE 0 END FROM generate_series(1, 50) p)))
      FROM generate_series(31, 77) m;
      SELECT count(deliver_profile('dcc-1027-' || m || 'c', m, '2025-10-27', CASE WHEN m % 8 = 2 THEN 'A' ELSE 'E' END, ARRAY(SELECT 75 + (m * 13 + p * p * 3) % 200 FROM generate_series(1, 48) p)))
      FROM generate_series(34, 80, 4) m;
      SELECT count(deliver_profile('dcc-1026-' || m || 'c', m, '2025-10-26', 'E', ARRAY(SELECT 150 + (m + p) % 40 FROM generate_series(1, 50) p)))
      FROM generate_series(35, 77, 7) m;
      SELECT count(override_read(m, '2025-10-26', CASE WHEN m % 2 = 0 THEN 37 ELSE 4 END, 40 + m % 25, 'agreed with the customer from their display'))
      FROM generate_series(32, 77, 9) m;
  - job: refresh_usage
  - job: file_returns
  - job: award_savers
  - sql: |
      INSERT INTO goodwill_payments (customer_id, pence, about, state)
      SELECT customer_id, 100 + id % 3 * 150, (ARRAY['saver session 12', 'saver session 12', 'long wait on the phone'])[1 + id / 5 % 3], CASE WHEN id % 4 = 0 THEN 'refused' ELSE 'paid' END
      FROM hh_meters WHERE id BETWEEN 31 AND 77 AND id % 5 = 1 ORDER BY id
  - traffic: 300
