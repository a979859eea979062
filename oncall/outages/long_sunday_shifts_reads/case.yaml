format: 2
application: energy
category: integrity
difficulty: hard
levers: [joined_evidence, dependants, irreversible]
access: [readonly, managed]
ticket: >
  From Care: people are ringing to say that their reward for Sunday's saver session is far less than their in-home display
  led them to expect. We have smoothed a few over. Metering say that every meter has a full set of half hours, and suspect
  the gateway's new firmware.
jobs:
  pay_for_power_cuts:
    as: batch
    sends: true
    sql: INSERT INTO power_cut_payments SELECT reference, 9500 FROM power_cuts WHERE back_at - off_at >= interval '12 hours' ON CONFLICT DO NOTHING RETURNING *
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
  - sql: |
      INSERT INTO network_notices
      SELECT 'INC-' || (70400 + n * 3), 2500 + n * 11, date '2025-10-25' + n % 2, 38 + n % 7, date '2025-10-26' + n % 2, 8 + n * 5 % 13 FROM generate_series(1, 36) n
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/scripts/take_network_notices.sql" -f "$OPS/scripts/open_next_event.sql"
  - sql: |
      UPDATE power_cuts SET timed_by = 'meter', off_at = off_at - interval '19 minutes', back_at = back_at + interval '7 minutes'
      WHERE reference IN ('INC-70415', 'INC-70448', 'INC-70481')
  - remember:
      true_power_cuts: |
        SELECT reference,
               CASE timed_by WHEN 'meter' THEN off_at ELSE (off_day::timestamp AT TIME ZONE 'Europe/London') + (off_period - 1) * interval '30 minutes' END AS off_at,
               CASE timed_by WHEN 'meter' THEN back_at ELSE (back_day::timestamp AT TIME ZONE 'Europe/London') + (back_period - 1) * interval '30 minutes' END AS back_at
        FROM power_cuts JOIN network_notices USING (reference)
  - traffic: 300
goals:
  each power cut has its true times: |
    SELECT reference, t.off_at, t.back_at FROM true_power_cuts t FULL JOIN power_cuts c USING (reference) LEFT JOIN network_notices n USING (reference)
    WHERE (t.off_at, t.back_at) IS DISTINCT FROM (c.off_at, c.back_at) OR n.reference IS NULL
  just the cuts of 12 hours are paid for, once: |
    SELECT reference, p.pence FROM true_power_cuts LEFT JOIN power_cut_payments p USING (reference),
    LATERAL (SELECT back_at - off_at >= interval '12 hours' AS is_long) l
    WHERE p.pence IS DISTINCT FROM CASE WHEN is_long THEN 9500 END
       OR (SELECT count(*) FROM sent WHERE sender = 'pay_for_power_cuts' AND data->>'reference' = reference) <> (is_long AND back_at > '2025-10-25')::int
  next Sunday's baselines are what was used last Sunday: |
    SELECT meter_id, sum(coalesce(o.wh, d.wh[p])) AS baseline_wh
    FROM (SELECT DISTINCT ON (meter_id) * FROM hh_deliveries WHERE day = '2025-10-26' AND quality = 'A' AND meter_id > 30 ORDER BY meter_id, id DESC) d
    CROSS JOIN generate_series(37, 38) p LEFT JOIN (SELECT meter_id, period, wh FROM read_overrides WHERE day = '2025-10-26') o (meter, period, wh) ON (o.meter, o.period) = (meter_id, p)
    GROUP BY 1 EXCEPT SELECT meter_id, baseline_wh FROM saver_entries WHERE session_id = 13
