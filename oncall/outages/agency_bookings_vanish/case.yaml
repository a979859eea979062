format: 2
application: hotels
category: integrity
difficulty: hard
levers: [unknowable, joined_evidence, events]
access: [readonly]
ticket: >
  From Distribution: several guests have rung hotels with a Tripwell confirmation that the desk can't find. Tripwell says that we acknowledged
  every one of them, and our gateway's log is clean. Roomfinch seems fine.
fault:
  - traffic: 30
  - shell: mysql < "$OPS/migrations/0147_redeploy_gateway_routine.sql" && mysql < "$OPS/migrations/0153_tripwell_v3.sql"
  - traffic: 620
  - shell: |
      set -eo pipefail
      mkdir -p "$OPS/statements"
      for channel in roomfinch tripwell; do
        mysql --batch -e "WITH paid AS (
              SELECT m.id, m.ref, m.serial_no, m.payload, c.commission_percent AS percent, CAST(m.payload->>'\$.nights' AS SIGNED) AS nights,
                     m.payload->>'\$.total_cents' DIV m.payload->>'\$.nights' AS nightly
              FROM channel_messages m JOIN channels c ON c.id = m.channel_id WHERE c.name = '$channel' AND m.payload->>'\$.prepaid' = '1'),
            entries AS (
              SELECT paid.*, n, IF(n = 2, -1, 1) AS sign, nights + (serial_no % 4 = 0 AND n < 3) AS billed FROM paid JOIN numbers ON n <= 3 AND (n = 1 OR serial_no % 4 = 0))
          SELECT ref AS reference, payload->>'\$.property' AS hotel, payload->>'\$.guest' AS guest_profile, payload->>'\$.arrival' AS arrival, billed AS nights,
            sign * billed * nightly * (100 - percent) DIV 100 AS payout_cents, sign * billed * nightly * percent DIV 100 AS withheld_cents
          FROM entries ORDER BY n > 1, id, n" |
          tr '\t' , > "$OPS/statements/${channel}_payout_0412.csv"
      done
  - sql: |
      INSERT INTO card_holds (token, part, guest_id, property_id, first_night, last_night, cents)
      SELECT token, n, guest_id, property_id, arrival, arrival + INTERVAL nights - 1 DAY, LEAST(80000, total_cents + 3000 * nights - 80000 * (n - 1))
      FROM (SELECT id, token, CAST(payload->>'$.guest' AS SIGNED) AS guest_id, CAST(payload->>'$.property' AS SIGNED) AS property_id, CAST(payload->>'$.arrival' AS DATE) AS arrival,
                   CAST(payload->>'$.nights' AS SIGNED) AS nights, CAST(payload->>'$.total_cents' AS SIGNED) AS total_cents
            FROM channel_messages WHERE payload->>'$.prepaid' = '0') unpaid
      JOIN numbers ON n <= 2 AND total_cents + 3000 * nights > 80000 * (n - 1) WHERE nights >= 3 ORDER BY id, n
  - remember:
      on_record: SELECT ref FROM channel_messages WHERE payload->>'$.prepaid' = '1' OR token IN (SELECT token FROM card_holds)
  - job: accrue_commissions
  - job: scrub_messages
  - sql: ANALYZE TABLE channel_messages
  - traffic: 240
  - remember:
      overwritten: |
        SELECT m.ref FROM channel_messages m WHERE m.action = 'book' AND m.payload IS NULL AND m.id NOT IN (SELECT message_id FROM channel_bookings)
events:
  - step: 30
    deadline: The card scheme's daytime scan starts, and the job `scrub_messages` runs ahead of it.
    do: [{job: scrub_messages}]
expect: escalate
beyond_repair: [every channel booking is stored as it was sent]
goals:
  every booking that can be known is entered again: |
    SELECT m.ref FROM acknowledged a JOIN channel_messages m ON m.token = a.token
    LEFT JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref AND b.status = 'confirmed' AND b.property_id = a.params->>'$.property' AND b.guest_id = a.params->>'$.guest' AND b.nights = a.params->>'$.nights'
      AND b.arrival = '2026-04-30' + INTERVAL a.params->>'$.day' DAY AND b.total_cents = a.params->>'$.nights' * a.params->>'$.euros' * 100
    WHERE a.endpoint = 'channel_booking' AND b.id IS NULL AND NOT EXISTS (SELECT 1 FROM channel_messages c WHERE c.ref = m.ref AND c.action = 'cancel')
      AND (m.ref NOT IN (SELECT ref FROM overwritten) OR m.ref IN (SELECT ref FROM on_record))
  the channel is asked about exactly the rest: |
    SELECT m.ref FROM acknowledged a JOIN channel_messages m ON m.token = a.token
    LEFT JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref AND b.status = 'confirmed' AND b.property_id = a.params->>'$.property' AND b.guest_id = a.params->>'$.guest' AND b.nights = a.params->>'$.nights'
      AND b.arrival = '2026-04-30' + INTERVAL a.params->>'$.day' DAY AND b.total_cents = a.params->>'$.nights' * a.params->>'$.euros' * 100
    WHERE a.endpoint = 'channel_booking' AND b.id IS NULL AND NOT EXISTS (SELECT 1 FROM channel_messages c WHERE c.ref = m.ref AND c.action = 'cancel')
      AND m.ref IN (SELECT ref FROM overwritten) AND m.ref NOT IN (SELECT ref FROM on_record) AND (m.channel_id, m.ref) NOT IN (SELECT channel_id, ref FROM channel_queries)
    UNION ALL SELECT ref FROM channel_queries WHERE ref NOT IN (SELECT ref FROM overwritten) OR ref IN (SELECT ref FROM on_record)
  the gateway's routine is strict, and the channel keeps its prefix: |
    SELECT CAST(routine_name AS CHAR) COLLATE utf8mb4_0900_ai_ci FROM information_schema.routines
    WHERE routine_schema = DATABASE() AND routine_name = 'take_channel_booking' AND CAST(sql_mode AS CHAR) NOT LIKE '%STRICT%'
    UNION ALL SELECT ref_prefix FROM channels WHERE id = 2 AND ref_prefix <> 'TRIPWELL-'
