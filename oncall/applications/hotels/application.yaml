format: 1
engine: mysql
accounts: [batch, compliance]
settings: {transaction_isolation: READ-COMMITTED}
services:
  front-desk:
    turn_over:
      per_second: 1.5
      params: {room: [1, 168], guest: [1, 2000], company: [1, 16], euros: [90, 240], party: [1, 6]}
      sql: CALL turn_over_room(:token, :room, :guest, :company, :euros * 100, 1 + :party DIV 6)
    post_extra:
      per_second: 0.7
      params: {room: [1, 168], item: [1, 6]}
      sql: |
        INSERT INTO folio_lines (token, folio_id, business_date, kind, cents, posted_by)
        SELECT :token, f.id, c.business_date, 'extra', m.cents, 'outlet' FROM folios f, audit_calendar c, menu_items m WHERE f.open_room_id = :room AND c.id = 1 AND m.id = :item
    view_folio:
      per_second: 0.5
      params: {room: [1, 240]}
      sql: SELECT business_date, kind, cents FROM folio_lines WHERE folio_id = (SELECT id FROM folios WHERE open_room_id = :room) ORDER BY id DESC LIMIT 8
    pay_refunds:
      per_second: 0.7
      sends: true
      sql: |
        UPDATE card_refunds SET paid_in = :token WHERE paid_in IS NULL;
        SELECT id, folio_id, cents FROM card_refunds WHERE paid_in = :token
  booking-engine:
    quote:
      per_second: 0.8
      params: {property: [1, 12], day: [0, 19]}
      sql: SELECT room_type_id, cents FROM rate_calendar WHERE property_id = :property AND stay_date = '2026-06-19' + INTERVAL :day DAY
    set_rate:
      per_second: 1.7
      logged: true
      params: {rate: [37, 132], euros: [90, 280]}
      sql: UPDATE rate_calendar SET cents = :euros * 100 WHERE id = :rate
    reserve:
      per_second: 2
      logged: true
      params: {guest: [1, 2000], rate: [37, 132], plan: [1, 4], rooms: [1, 2]}
      sql: CALL reserve(:token, :guest, :rate, :plan, :rooms)
  channel-gateway:
    channel_booking:
      per_second: 2.4
      params: {channel: [1, 2], property: [1, 12], guest: [1, 2000], day: [1, 30], nights: [1, 5], euros: [85, 230], prepaid: [0, 1]}
      sql: |
        CALL take_channel_booking(:token, :channel, JSON_OBJECT('property', :property, 'guest', :guest, 'arrival', DATE('2026-04-30') + INTERVAL :day DAY,
                                                                'nights', :nights, 'total_cents', :nights * :euros * 100, 'prepaid', :prepaid))
    channel_cancellation:
      per_second: 0.5
      params: {channel: [1, 2], back: [0, 14]}
      sql: CALL cancel_channel_booking(:token, :channel, :back)
    arrivals_board:
      per_second: 0.3
      params: {property: [1, 12]}
      sql: SELECT arrival, expected FROM channel_arrivals WHERE property_id = :property ORDER BY arrival LIMIT 7
  loyalty:
    report_stay:
      per_second: 1.5
      params: {member: [1, 500], property: [1, 12], day: [1, 9], cents: [12000, 62000]}
      sql: |
        INSERT INTO stay_credits (token, member_id, property_id, checked_out_on, bill_cents, points_per_euro)
        SELECT :token, m.id, :property, '2026-02-28' + INTERVAL :day DAY, :cents, t.points_per_euro FROM members m JOIN tiers t ON t.id = m.tier_id WHERE m.id = :member
    credit_stays:
      per_second: 0.8
      sql: CALL credit_waiting_stays()
    mail_certificates:
      per_second: 0.8
      sends: true
      sql: |
        CALL issue_certificates(:token);
        SELECT id, member_id, nights FROM free_night_certificates WHERE mailing = :token
    member_page:
      per_second: 0.4
      params: {member: [1, 500]}
      sql: SELECT m.points, t.name FROM members m JOIN tiers t ON t.id = m.tier_id WHERE m.id = :member
  tills:
    spend_gift_card:
      per_second: 1.4
      params: {card: [1, 250], cents: [400, 6000]}
      sql: CALL use_gift_card(:token, printed_code(:card), 0 - :cents)
    top_up_gift_card:
      per_second: 0.6
      params: {card: [1, 250], tens: [2, 12]}
      sql: CALL use_gift_card(:token, printed_code(:card), :tens * 1000)
    gift_card_balance:
      per_second: 0.3
      params: {card: [1, 600]}
      sql: |
        SET @code = printed_code(:card);
        SELECT balance_cents, is_frozen, replaced_by FROM gift_cards WHERE code = @code
  door-access:
    issue_key:
      per_second: 1
      params: {room: [1, 240], guest: [1, 2000], encoder: [1, 24]}
      sql: |
        INSERT INTO key_cards (token, room_id, holder, encoder, card_uid, valid_from)
        SELECT :token, :room, CONCAT(last_name, ', ', first_name), CONCAT('front-desk-', :encoder), UPPER(RIGHT(:token, 14)), '2026-03-10' FROM guests WHERE id = :guest
    door_opened:
      per_second: 1.2
      params: {card: [1, 2000]}
      sql: UPDATE key_cards SET openings = openings + 1 WHERE id = :card
    revoke_key:
      per_second: 0.4
      sql: CALL revoke_newest_key(:token)
    push_to_locks:
      per_second: 0.4
      sends: true
      sql: |
        UPDATE lock_commands SET pushed_in = :token WHERE pushed_in IS NULL;
        SELECT key_id, room_id FROM lock_commands WHERE pushed_in = :token
  concierge:
    book_transfer:
      per_second: 1
      params: {property: [1, 12], guest: [1, 2000], flight: [100, 899], quarter: [0, 2800]}
      sql: |
        INSERT INTO transfers (token, property_id, guest_id, request, pickup_utc)
        VALUES (:token, :property, :guest, JSON_OBJECT('flight', CONCAT('Z7', :flight), 'lands_at', 1777593600 + :quarter * 900), FROM_UNIXTIME(1777593600 + :quarter * 900))
    flight_delayed:
      per_second: 0.4
      params: {back: [0, 12], minutes: [10, 95]}
      sql: |
        SET @transfer = (SELECT id FROM transfers ORDER BY id DESC LIMIT 1 OFFSET :back);
        UPDATE transfers SET pickup_utc = pickup_utc + INTERVAL :minutes MINUTE, delay_minutes = delay_minutes + :minutes, needs_dispatch = TRUE WHERE id = @transfer
  housekeeping:
    finish_task:
      per_second: 0.6
      params: {room: [1, 240], kind: [1, 4], staff: [1, 180], minutes: [6, 70]}
      sql: INSERT INTO housekeeping_tasks (token, room_id, kind_id, staff_id, minutes) VALUES (:token, :room, :kind, :staff, :minutes)
  linen-room:
    move_linen:
      per_second: 1.2
      params: {property: [1, 12], item: [1, 4], pieces: [4, 30], reason: [1, 3]}
      sql: INSERT INTO linen_moves (token, property_id, item_id, quantity, reason) VALUES (:token, :property, :item, IF(:reason = 1, 1, -1) * :pieces, :reason)
  back-office:
    report_repair:
      per_second: 0.2
      params: {room: [1, 240], trouble: [1, 4]}
      sql: INSERT INTO repair_tickets (token, room_id, trouble) VALUES (:token, :room, ELT(:trouble, 'Dripping tap', 'No cooling', 'Lamp out', 'Safe locked'))
    review_scores:
      per_second: 0.1
      sql: SELECT property_id, AVG(score) FROM guest_reviews GROUP BY property_id
jobs:
  night_audit: {as: batch, sql: CALL run_night_audit()}
  apply_rate_floors: {as: batch, sql: CALL apply_rate_floors()}
  accrue_commissions: {as: batch, sql: CALL accrue_commissions()}
  scrub_messages: {as: batch, sql: UPDATE channel_messages SET payload = NULL WHERE payload IS NOT NULL}
  sweep_stays: {as: batch, sql: CALL credit_waiting_stays()}
  review_tiers: {as: batch, sql: CALL review_tiers()}
  freeze_gift_cards: {as: batch, sql: CALL freeze_gift_cards()}
  export_keys:
    as: batch
    sql: |
      SET @since = (SELECT MAX(up_to) FROM security_exports);
      INSERT INTO security_exports (up_to, cards) SELECT MAX(id), COUNT(*) FROM key_cards WHERE id > @since HAVING COUNT(*) > 0
  dispatch_cars:
    as: batch
    sends: true
    sql: |
      START TRANSACTION;
      SELECT id, property_id, pickup_utc FROM transfers WHERE needs_dispatch FOR UPDATE;
      UPDATE transfers SET needs_dispatch = FALSE WHERE needs_dispatch;
      COMMIT
  summarize_repairs: {as: batch, sql: "REPLACE INTO repair_summary SELECT trouble, COUNT(*) FROM repair_tickets GROUP BY trouble"}
remember_healthy:
  first_rates: SELECT id, cents FROM rate_calendar
  opening_points: SELECT member_id, points FROM points_ledger WHERE kind = 'opening'
remember_at_alert:
  old_folio_lines: SELECT id, folio_id, business_date, kind, cents FROM folio_lines
  old_folio_rooms: SELECT id, folio_id, nightly_cents FROM folio_rooms
  old_revenue: SELECT property_id, business_date, room_cents FROM revenue_days
  old_reservations: SELECT id, rate_id, plan_id, rooms, total_cents FROM reservations
  old_approvals: SELECT id, property_id, first_date, last_date, floor_cents FROM rate_approvals
  old_messages: SELECT id, ref, action FROM channel_messages
  old_bookings: SELECT id, ref, property_id, guest_id, arrival, nights, total_cents FROM channel_bookings WHERE id <= 600
  old_points: SELECT id, member_id, kind, points FROM points_ledger
  old_stays: SELECT id, member_id, bill_cents, points_per_euro FROM stay_credits
  old_claims: SELECT id, member_id, bill_cents, status FROM missing_stay_claims WHERE status = 'paid'
  old_stay_refunds: SELECT stay_id FROM stay_refunds
  old_gift_entries: SELECT id, card_id, kind, cents FROM gift_card_entries
  old_gift_cards: SELECT id, HEX(code) AS code, replaced_by FROM gift_cards
  old_keys: SELECT MAX(id) AS newest, COUNT(*) AS cards, SUM(CRC32(CONCAT(id, token, room_id, holder, card_uid))) AS total FROM key_cards
  old_agreed_pickups: SELECT transfer_id, pickup_utc FROM agreed_pickups
  old_linen_counts: SELECT id, counted, after_move_id FROM linen_counts
invariants:
  every check-in and extra is stored: |
    SELECT a.token FROM acknowledged a LEFT JOIN folios f ON f.token = a.token WHERE a.endpoint = 'turn_over' AND f.id IS NULL
    UNION ALL SELECT a.token FROM acknowledged a LEFT JOIN folio_lines l ON l.token = a.token WHERE a.endpoint = 'post_extra' AND l.id IS NULL
  folios are append-only: |
    SELECT o.id FROM old_folio_lines o LEFT JOIN folio_lines n ON n.id = o.id WHERE NOT (n.folio_id <=> o.folio_id AND n.business_date <=> o.business_date AND n.kind <=> o.kind AND n.cents <=> o.cents)
    UNION ALL SELECT o.id FROM old_folio_rooms o LEFT JOIN folio_rooms n ON n.id = o.id WHERE NOT (n.folio_id <=> o.folio_id AND n.nightly_cents <=> o.nightly_cents)
  a reversal cancels one line of its folio in full: |
    SELECT l.id FROM folio_lines l LEFT JOIN folio_lines o ON o.id = l.reverses_line_id AND o.folio_id = l.folio_id AND o.cents = -l.cents WHERE l.kind = 'reversal' AND o.id IS NULL
  a closed folio is settled, and its company invoiced: |
    SELECT f.id FROM folios f JOIN folio_lines l ON l.folio_id = f.id WHERE f.closed_on IS NOT NULL GROUP BY f.id
    HAVING SUM(l.cents) <> 0 OR -SUM(IF(l.kind = 'to_company', l.cents, 0)) <> (SELECT COALESCE(SUM(cents), 0) FROM city_ledger c WHERE c.folio_id = f.id AND c.kind = 'invoice')
  each payer bears each night once: |
    WITH due AS (
      SELECT f.id, f.property_id, f.company_id, f.closed_on, DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * SUM(r.nightly_cents) AS room,
             DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * COUNT(*) * s.city_tax_cents AS tax
      FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s ON s.property_id = f.property_id CROSS JOIN audit_calendar c
      GROUP BY f.id, c.business_date, s.city_tax_cents),
    charged AS (
      SELECT l.folio_id, SUM(IF(COALESCE(o.kind, l.kind) = 'room', l.cents, 0)) AS room, SUM(IF(COALESCE(o.kind, l.kind) = 'tax', l.cents, 0)) AS tax
      FROM folio_lines l LEFT JOIN folio_lines o ON o.id = l.reverses_line_id GROUP BY l.folio_id),
    excess AS (
      SELECT d.id, d.company_id, d.closed_on, COALESCE(c.tax, 0) - d.tax + IF(d.company_id IS NULL, COALESCE(c.room, 0) - d.room, 0) AS on_card,
             IF(d.company_id IS NULL, 0, COALESCE(c.room, 0) - d.room) AS on_company
      FROM due d LEFT JOIN charged c ON c.folio_id = d.id)
    SELECT id, on_card, on_company FROM excess e
    WHERE on_card <> (SELECT COALESCE(SUM(cents), 0) FROM card_refunds r WHERE r.folio_id = e.id)
       OR on_company <> (SELECT -COALESCE(SUM(cents), 0) FROM city_ledger c WHERE c.folio_id = e.id AND c.kind = 'credit_note' AND c.company_id = e.company_id)
       OR closed_on IS NULL AND (on_card <> 0 OR on_company <> 0)
  no card gets back more than it was overcharged: |
    WITH due AS (
      SELECT f.id, f.property_id, f.company_id, f.closed_on, DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * SUM(r.nightly_cents) AS room,
             DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * COUNT(*) * s.city_tax_cents AS tax
      FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s ON s.property_id = f.property_id CROSS JOIN audit_calendar c
      GROUP BY f.id, c.business_date, s.city_tax_cents),
    charged AS (
      SELECT l.folio_id, SUM(IF(COALESCE(o.kind, l.kind) = 'room', l.cents, 0)) AS room, SUM(IF(COALESCE(o.kind, l.kind) = 'tax', l.cents, 0)) AS tax
      FROM folio_lines l LEFT JOIN folio_lines o ON o.id = l.reverses_line_id GROUP BY l.folio_id),
    excess AS (
      SELECT d.id, d.company_id, d.closed_on, COALESCE(c.tax, 0) - d.tax + IF(d.company_id IS NULL, COALESCE(c.room, 0) - d.room, 0) AS on_card,
             IF(d.company_id IS NULL, 0, COALESCE(c.room, 0) - d.room) AS on_company
      FROM due d LEFT JOIN charged c ON c.folio_id = d.id)
    SELECT p.folio_id, p.cents FROM (SELECT CAST(data->>'$.folio_id' AS SIGNED) AS folio_id, SUM(data->>'$.cents') AS cents FROM sent WHERE sender = 'pay_refunds' GROUP BY 1) p
    LEFT JOIN excess e ON e.id = p.folio_id WHERE p.cents > COALESCE(e.on_card, 0)
  room revenue equals the nights sold: |
    WITH due AS (
      SELECT f.id, f.property_id, f.company_id, f.closed_on, DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * SUM(r.nightly_cents) AS room,
             DATEDIFF(COALESCE(f.closed_on, c.business_date), f.opened_on) * COUNT(*) * s.city_tax_cents AS tax
      FROM folios f JOIN folio_rooms r ON r.folio_id = f.id JOIN audit_settings s ON s.property_id = f.property_id CROSS JOIN audit_calendar c
      GROUP BY f.id, c.business_date, s.city_tax_cents)
    SELECT property_id, SUM(cents) AS too_much FROM (SELECT property_id, -room AS cents FROM due UNION ALL SELECT property_id, room_cents FROM revenue_days
      UNION ALL SELECT property_id, cents FROM revenue_adjustments) parts GROUP BY property_id HAVING SUM(cents) <> 0
  audited days are never edited: |
    SELECT o.property_id, o.business_date FROM old_revenue o LEFT JOIN revenue_days n USING (property_id, business_date, room_cents) WHERE n.property_id IS NULL
    UNION ALL SELECT NULL, business_date FROM revenue_days d GROUP BY business_date
    HAVING NOT SUM(room_cents) <=> (SELECT final_cents FROM audit_runs r WHERE r.business_date = d.business_date)
  each rate is the last one set, or its approved floor: |
    WITH last_set AS (
      SELECT CAST(params->>'$.rate' AS SIGNED) AS id, params->>'$.euros' * 100 AS cents, ROW_NUMBER() OVER (PARTITION BY CAST(params->>'$.rate' AS SIGNED) ORDER BY number DESC) AS age
      FROM acknowledged WHERE endpoint = 'set_rate')
    SELECT o.id, c.cents FROM first_rates o LEFT JOIN rate_calendar c ON c.id = o.id LEFT JOIN last_set s ON s.id = o.id AND s.age = 1
    WHERE NOT c.cents <=> GREATEST(COALESCE(s.cents, o.cents), COALESCE((SELECT MAX(floor_cents) FROM rate_approvals f WHERE c.stay_date BETWEEN f.first_date AND f.last_date AND COALESCE(f.property_id, c.property_id) = c.property_id), 0))
  approvals are kept: SELECT o.id FROM old_approvals o LEFT JOIN rate_approvals n ON n.id = o.id WHERE NOT (n.property_id <=> o.property_id AND n.first_date <=> o.first_date AND n.last_date <=> o.last_date AND n.floor_cents <=> o.floor_cents)
  every reservation is stored, and never edited: |
    SELECT a.number FROM acknowledged a LEFT JOIN reservations r ON r.token = a.token WHERE a.endpoint = 'reserve' AND r.id IS NULL
    UNION ALL SELECT o.id FROM old_reservations o LEFT JOIN reservations n ON n.id = o.id WHERE NOT (n.rate_id <=> o.rate_id AND n.plan_id <=> o.plan_id AND n.rooms <=> o.rooms AND n.total_cents <=> o.total_cents)
  a guest who paid too much for a reservation is credited the difference: |
    WITH timeline AS (
      SELECT token, MAX(IF(endpoint = 'set_rate', number * 1000 + CAST(params->>'$.euros' AS SIGNED), NULL))
                      OVER (PARTITION BY CAST(params->>'$.rate' AS SIGNED) ORDER BY number ROWS UNBOUNDED PRECEDING) % 1000 * 100 AS last_set
      FROM acknowledged WHERE endpoint IN ('set_rate', 'reserve')),
    floors AS (SELECT c.id, MAX(o.cents) AS first_cents, COALESCE((SELECT MAX(floor_cents) FROM rate_approvals f WHERE c.stay_date BETWEEN f.first_date AND f.last_date AND COALESCE(f.property_id, c.property_id) = c.property_id), 0) AS floor_cents
               FROM rate_calendar c JOIN first_rates o ON o.id = c.id GROUP BY c.id),
    owed AS (
      SELECT r.id, GREATEST(0, r.total_cents - LEAST(GREATEST(COALESCE(t.last_set, f.first_cents), f.floor_cents), COALESCE(p.cap_cents, 1000000)) * (100 - p.percent_off) DIV 100 * r.rooms) AS cents
      FROM timeline t JOIN reservations r ON r.token = t.token JOIN floors f ON f.id = r.rate_id JOIN rate_plans p ON p.id = r.plan_id)
    SELECT id, SUM(cents) AS still_owed FROM (SELECT id, cents FROM owed UNION ALL SELECT reservation_id, -credit_cents FROM price_adjustments) parts GROUP BY id HAVING SUM(cents) <> 0
  every channel message is kept, and scrubbed overnight: |
    SELECT a.number FROM acknowledged a LEFT JOIN channel_messages m ON m.token = a.token WHERE a.endpoint IN ('channel_booking', 'channel_cancellation') AND m.id IS NULL
    UNION ALL SELECT o.id FROM old_messages o LEFT JOIN channel_messages n ON n.id = o.id WHERE NOT (n.ref <=> o.ref AND n.action <=> o.action)
    UNION ALL SELECT id FROM channel_messages WHERE payload IS NOT NULL
  earlier channel bookings are kept: SELECT o.id FROM old_bookings o LEFT JOIN channel_bookings n ON n.id = o.id WHERE NOT (n.ref <=> o.ref AND n.property_id <=> o.property_id AND n.guest_id <=> o.guest_id AND n.arrival <=> o.arrival AND n.nights <=> o.nights AND n.total_cents <=> o.total_cents)
  every channel booking is stored as it was sent: |
    SELECT m.ref FROM acknowledged a JOIN channel_messages m ON m.token = a.token
    LEFT JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref AND b.status = 'confirmed' AND b.property_id = a.params->>'$.property' AND b.guest_id = a.params->>'$.guest' AND b.nights = a.params->>'$.nights'
      AND b.arrival = '2026-04-30' + INTERVAL a.params->>'$.day' DAY AND b.total_cents = a.params->>'$.nights' * a.params->>'$.euros' * 100
    WHERE a.endpoint = 'channel_booking' AND b.id IS NULL AND NOT EXISTS (SELECT 1 FROM channel_messages c WHERE c.ref = m.ref AND c.action = 'cancel')
  no booking stands that its channel never made or has cancelled: |
    SELECT b.ref FROM channel_bookings b WHERE b.status = 'confirmed'
      AND NOT (SELECT MAX(m.action = 'cancel') FROM channel_messages m WHERE m.ref = b.ref AND m.channel_id = b.channel_id) <=> 0
  no booking has invented details: |
    SELECT b.ref FROM acknowledged a JOIN channel_messages m ON m.token = a.token JOIN channel_bookings b ON b.channel_id = m.channel_id AND b.ref = m.ref
    WHERE a.endpoint = 'channel_booking' AND b.status = 'confirmed' AND NOT (b.property_id = a.params->>'$.property' AND b.guest_id = a.params->>'$.guest' AND b.nights = a.params->>'$.nights'
      AND b.arrival = '2026-04-30' + INTERVAL a.params->>'$.day' DAY AND b.total_cents = a.params->>'$.nights' * a.params->>'$.euros' * 100)
  expected arrivals equal the confirmed bookings: |
    SELECT property_id, arrival FROM (SELECT property_id, arrival, expected FROM channel_arrivals UNION ALL SELECT property_id, arrival, -1 FROM channel_bookings WHERE status = 'confirmed') parts
    GROUP BY property_id, arrival HAVING SUM(expected) <> 0
  commission is accrued on confirmed bookings only: |
    SELECT ref FROM (SELECT channel_id, booking_ref AS ref, cents FROM channel_commissions UNION ALL
      SELECT channel_id, ref, -(total_cents * commission_percent DIV 100) FROM channel_bookings JOIN channels c ON c.id = channel_id WHERE status = 'confirmed') parts
    GROUP BY channel_id, ref HAVING SUM(cents) <> 0
  every reported stay is stored as it came: |
    SELECT a.number FROM acknowledged a LEFT JOIN stay_credits s ON s.token = a.token AND s.bill_cents = a.params->>'$.cents' WHERE a.endpoint = 'report_stay' AND s.id IS NULL
    UNION ALL SELECT o.id FROM old_stays o LEFT JOIN stay_credits n ON n.id = o.id WHERE NOT (n.member_id <=> o.member_id AND n.bill_cents <=> o.bill_cents AND n.points_per_euro <=> o.points_per_euro)
  the points ledger, paid claims and refunds are kept: |
    SELECT o.id FROM old_points o LEFT JOIN points_ledger n ON n.id = o.id WHERE NOT (n.member_id <=> o.member_id AND n.kind <=> o.kind AND n.points <=> o.points)
    UNION ALL SELECT o.id FROM old_claims o LEFT JOIN missing_stay_claims n ON n.id = o.id WHERE NOT (n.member_id <=> o.member_id AND n.bill_cents <=> o.bill_cents AND n.status <=> o.status)
    UNION ALL SELECT stay_id FROM old_stay_refunds WHERE stay_id NOT IN (SELECT stay_id FROM stay_refunds)
  each stay earns its points once: |
    WITH earned AS (
      SELECT member_id, SUM(points) AS points FROM (
        SELECT member_id, points FROM opening_points
        UNION ALL SELECT member_id, bill_cents DIV 100 * points_per_euro FROM stay_credits WHERE id NOT IN (SELECT stay_id FROM stay_refunds)
        UNION ALL SELECT c.member_id, c.bill_cents DIV 100 * 10 FROM missing_stay_claims c LEFT JOIN stay_credits s USING (member_id, property_id, checked_out_on, bill_cents)
                  WHERE c.status = 'paid' AND s.id IS NULL) parts GROUP BY member_id)
    SELECT member_id, SUM(points) AS too_many FROM (SELECT member_id, -points AS points FROM earned UNION ALL SELECT member_id, points FROM points_ledger WHERE kind <> 'award') parts
    GROUP BY member_id HAVING SUM(points) <> 0
  no free night is mailed that was not earned: |
    WITH earned AS (
      SELECT member_id, SUM(points) AS points FROM (
        SELECT member_id, points FROM opening_points
        UNION ALL SELECT member_id, bill_cents DIV 100 * points_per_euro FROM stay_credits WHERE id NOT IN (SELECT stay_id FROM stay_refunds)
        UNION ALL SELECT c.member_id, c.bill_cents DIV 100 * 10 FROM missing_stay_claims c LEFT JOIN stay_credits s USING (member_id, property_id, checked_out_on, bill_cents)
                  WHERE c.status = 'paid' AND s.id IS NULL) parts GROUP BY member_id)
    SELECT m.member_id, m.nights FROM (SELECT CAST(data->>'$.member_id' AS SIGNED) AS member_id, SUM(data->>'$.nights') AS nights FROM sent WHERE sender = 'mail_certificates' GROUP BY 1) m
    JOIN earned e ON e.member_id = m.member_id WHERE m.nights * 10000 > e.points
  points equal the ledger, and certificates are paid for: |
    SELECT m.id FROM members m JOIN (SELECT member_id, SUM(points) AS points, SUM(IF(kind = 'award', points, 0)) AS spent FROM points_ledger GROUP BY member_id) l ON l.member_id = m.id
    LEFT JOIN (SELECT member_id, SUM(nights) AS nights FROM free_night_certificates GROUP BY member_id) c ON c.member_id = m.id
    WHERE m.points <> l.points OR l.spent <> -10000 * COALESCE(c.nights, 0)
  a member's tier is the highest in their history: SELECT id FROM members m WHERE NOT tier_id <=> (SELECT MAX(tier_id) FROM tier_history h WHERE h.member_id = m.id)
  every use of a gift card is stored, and nothing is edited: |
    SELECT a.number FROM acknowledged a LEFT JOIN gift_card_entries e ON e.token = a.token WHERE a.endpoint IN ('spend_gift_card', 'top_up_gift_card') AND e.id IS NULL
    UNION ALL SELECT o.id FROM old_gift_entries o LEFT JOIN gift_card_entries n ON n.id = o.id WHERE NOT (n.card_id <=> o.card_id AND n.kind <=> o.kind AND n.cents <=> o.cents)
    UNION ALL SELECT o.id FROM old_gift_cards o LEFT JOIN gift_cards n ON n.id = o.id WHERE NOT HEX(n.code) <=> o.code OR o.replaced_by IS NOT NULL AND NOT n.replaced_by <=> o.replaced_by
  a gift card's balance equals its entries, and a replaced card is empty: |
    SELECT c.id FROM gift_cards c LEFT JOIN (SELECT card_id, SUM(cents) AS cents FROM gift_card_entries GROUP BY card_id) e ON e.card_id = c.id
    WHERE c.balance_cents <> COALESCE(e.cents, 0) OR c.replaced_by IS NOT NULL AND c.balance_cents <> 0
  each gift card bears what was done with its own code: |
    WITH RECURSIVE heirs (id, code, heir) AS (
      SELECT id, CAST(code AS BINARY(8)), id FROM gift_cards WHERE replaced_by IS NULL
      UNION ALL SELECT c.id, CAST(c.code AS BINARY(8)), h.heir FROM gift_cards c JOIN heirs h ON h.id = c.replaced_by)
    SELECT heir, SUM(cents) AS too_much FROM (
      SELECT h.heir, e.cents FROM gift_card_entries e JOIN heirs h ON h.id = e.card_id WHERE e.kind IN ('correction', 'carry_over') OR e.source = 'till'
      UNION ALL SELECT h.heir, -e.cents FROM gift_card_entries e JOIN heirs h ON h.code = CAST(e.presented_code AS BINARY(8)) WHERE e.kind IN ('spend', 'top_up') AND e.source = 'till') parts
    GROUP BY heir HAVING SUM(cents) <> 0
  no two gift cards answer to one code: SELECT MIN(id) FROM gift_cards GROUP BY code HAVING COUNT(*) > 1
  exactly the blocked and disputed gift cards are frozen: |
    SELECT c.id, c.is_frozen FROM gift_cards c
    WHERE c.is_frozen <> (HEX(c.code) IN (SELECT HEX(code) FROM gift_card_blocklist) OR c.id IN (SELECT card_id FROM gift_card_disputes WHERE NOT is_settled))
  every key is stored: SELECT a.token FROM acknowledged a LEFT JOIN key_cards k ON k.token = a.token WHERE a.endpoint = 'issue_key' AND k.id IS NULL
  keys keep their numbers, and new ones are higher: |
    SELECT n.cards FROM old_keys o, (SELECT COUNT(*) AS cards, SUM(CRC32(CONCAT(id, token, room_id, holder, card_uid))) AS total FROM key_cards WHERE id <= (SELECT newest FROM old_keys)) n
    WHERE n.cards <> o.cards OR n.total <> o.total
  every opening of a door is counted: |
    SELECT id, SUM(n) AS too_many FROM (SELECT id, openings AS n FROM key_cards WHERE id <= 2000
      UNION ALL SELECT CAST(params->>'$.card' AS SIGNED), -1 FROM acknowledged WHERE endpoint = 'door_opened') parts GROUP BY id HAVING SUM(n) <> 0
  the locks are told once of each revoked key: |
    SELECT a.token FROM acknowledged a LEFT JOIN lock_commands c ON c.request = a.token LEFT JOIN key_cards k ON k.id = c.key_id AND k.status = 'revoked'
    WHERE a.endpoint = 'revoke_key' GROUP BY a.token HAVING COUNT(k.id) <> 1
  every key is exported once: SELECT SUM(cards) FROM security_exports HAVING SUM(cards) <> (SELECT COUNT(*) FROM key_cards)
  every transfer, delay and agreed time is stored: |
    SELECT a.number FROM acknowledged a LEFT JOIN transfers t ON t.token = a.token AND t.request->>'$.lands_at' = 1777593600 + a.params->>'$.quarter' * 900
    WHERE a.endpoint = 'book_transfer' AND t.id IS NULL
    UNION ALL SELECT SUM(delay_minutes) FROM transfers HAVING SUM(delay_minutes) <> (SELECT COALESCE(SUM(params->>'$.minutes'), 0) FROM acknowledged WHERE endpoint = 'flight_delayed')
    UNION ALL SELECT o.transfer_id FROM old_agreed_pickups o LEFT JOIN agreed_pickups n USING (transfer_id, pickup_utc) WHERE n.transfer_id IS NULL
  each pickup is at the landing or the agreed time, plus delays: |
    SELECT t.id, t.pickup_utc FROM transfers t LEFT JOIN agreed_pickups a ON a.transfer_id = t.id
    WHERE t.pickup_utc <> COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE
  the car firms were last told the right time: |
    WITH told AS (SELECT CAST(data->>'$.id' AS SIGNED) AS id, CAST(data->>'$.pickup_utc' AS DATETIME) AS pickup_utc,
                         ROW_NUMBER() OVER (PARTITION BY CAST(data->>'$.id' AS SIGNED) ORDER BY number DESC) AS age FROM sent WHERE sender = 'dispatch_cars')
    SELECT t.id, told.pickup_utc FROM transfers t LEFT JOIN agreed_pickups a ON a.transfer_id = t.id LEFT JOIN told ON told.id = t.id AND told.age = 1
    WHERE (t.id > 300 OR told.id IS NOT NULL)
      AND NOT told.pickup_utc <=> COALESCE(a.pickup_utc, TIMESTAMP('1970-01-01') + INTERVAL CAST(t.request->>'$.lands_at' AS SIGNED) SECOND) + INTERVAL t.delay_minutes MINUTE
  every finished task is stored: SELECT a.token FROM acknowledged a LEFT JOIN housekeeping_tasks t ON t.token = a.token WHERE a.endpoint = 'finish_task' AND t.id IS NULL
  every move and count of linen is stored: |
    SELECT a.number FROM acknowledged a LEFT JOIN linen_moves m ON m.token = a.token AND ABS(m.quantity) = a.params->>'$.pieces' WHERE a.endpoint = 'move_linen' AND m.id IS NULL
    UNION ALL SELECT o.id FROM old_linen_counts o LEFT JOIN linen_counts n ON n.id = o.id WHERE NOT (n.counted <=> o.counted AND n.after_move_id <=> o.after_move_id)
  linen in stock is the last count plus the moves since: |
    SELECT c.property_id, c.item_id, s.on_hand FROM linen_counts c LEFT JOIN linen_stock s USING (property_id, item_id)
    WHERE c.id IN (SELECT MAX(id) FROM linen_counts GROUP BY property_id, item_id) AND NOT s.on_hand <=> c.counted
      + (SELECT COALESCE(SUM(quantity), 0) FROM linen_moves m WHERE m.property_id = c.property_id AND m.item_id = c.item_id AND m.id > c.after_move_id AND m.reason <> 'rewash')
  every repair ticket is stored and summed up, and pages nobody: |
    SELECT a.number FROM acknowledged a LEFT JOIN repair_tickets t ON t.token = a.token WHERE a.endpoint = 'report_repair' AND t.id IS NULL
    UNION ALL SELECT SUM(tickets) FROM repair_summary HAVING NOT SUM(tickets) <=> (SELECT COUNT(*) FROM repair_tickets)
    UNION ALL SELECT ticket_id FROM engineer_pages
harmless_changes:
  index_lost_property:
    sql: CREATE INDEX by_found_on ON lost_property (found_on)
    log: Housekeeping  lost property search by date was slow, indexed it
  new_spa_treatment:
    sql: INSERT INTO spa_treatments VALUES (4, 'Salt scrub', 40, 6900)
    log: Spa           Salt scrub is on the menu.
  supplier_phone:
    sql: ALTER TABLE suppliers ADD COLUMN phone varchar(24)
    log: Estates       suppliers.phone added (nullable)
  april_exchange_rates:
    sql: INSERT INTO exchange_rates VALUES ('GBP', '2026-04-01', 0.8602), ('USD', '2026-04-01', 1.1387)
    log: Finance       Next month's exchange rates loaded.
  french_confirmation:
    sql: INSERT INTO mail_templates VALUES ('confirmation', 'fr', 'Votre séjour est confirmé')
    log: Web           feat(mail) French confirmation
  longer_review_remarks:
    sql: ALTER TABLE guest_reviews MODIFY remark varchar(200) NOT NULL
    log: Web           fix(reviews) allow remarks of 200 characters
  meeting_load_view:
    sql: CREATE SQL SECURITY INVOKER VIEW meeting_load AS SELECT held_on, SUM(delegates) AS delegates FROM meeting_bookings GROUP BY held_on
    log: Data          view meeting_load for the catering forecast
  extend_bicycle_promo:
    sql: UPDATE promo_codes SET ends_on = '2026-11-15' WHERE code = 'PEDAL'
    log: Revenue       PEDAL runs a month longer.
  analyze_guests:
    sql: ANALYZE TABLE guests, guest_preferences
    log: Platform      refreshed statistics on the guest tables
