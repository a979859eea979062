format: 1
engine: postgres
accounts: [batch, regulatory]
restricted_accounts: [collections, contractor_portal]
stall_limit: 2

services:
  website:
    account_page:
      per_second: 3
      params: {customer: [1, 3000]}
      sql: |
        SELECT c.reference, t.name, a.fixed_until FROM customers c JOIN agreements a ON a.customer_id = c.id JOIN tariffs t ON t.id = a.tariff_id
        WHERE c.id = :customer AND daterange(a.valid_from, a.valid_to) @> today()
    bill_list:
      per_second: 1.5
      params: {customer: [1, 1800]}
      sql: SELECT b.issued_on, b.pence, (SELECT sum(pence) FROM bill_adjustments WHERE bill_id = b.id) AS adjusted FROM bills b WHERE customer_id = :customer
    tariff_quote:
      per_second: 1
      params: {kwh: [1200, 6000]}
      sql: SELECT name, round(:kwh * unit_pence + 365 * standing_pence) FROM tariffs JOIN tariff_rates ON tariff_id = id WHERE on_sale AND valid_to IS NULL
    change_tariff:
      per_second: 1
      params: {customer: [1, 3000], choice: [1, 4]}
      sql: SELECT change_tariff(:token, :customer, (ARRAY[1, 2, 3, 6])[:choice])
    submit_reading:
      per_second: 1
      params: {meter: [1, 4000], kwh: [36000, 48000]}
      sql: INSERT INTO register_reads (token, meter_id, read_on, kwh, source) VALUES (:token, :meter, today(), :kwh, 'customer')
    usage_chart:
      per_second: 1
      params: {meter: [1, 80]}
      sql: SELECT starts_at, wh FROM interval_reads WHERE meter_id = :meter ORDER BY starts_at DESC LIMIT 48
  preferences:
    set_marketing:
      per_second: 2
      logged: true
      params: {customer: [1, 600], allow: [0, 1]}
      sql: UPDATE marketing_consents SET allowed = :allow = 1, source = 'web', token = :token, updated_at = clock_timestamp() WHERE customer_id = :customer
    show_marketing:
      per_second: 0.5
      params: {customer: [1, 3000]}
      sql: SELECT allowed FROM marketing_consents WHERE customer_id = :customer
  meter-gateway:
    deliver_profile:
      per_second: 0.4
      params: {meter: [1, 30], back: [1, 6], shape: [1, 997]}
      sql: |
        SELECT deliver_profile(:token, :meter, today() - :back, 'A',
            ARRAY(SELECT 60 + :shape * p * 37 % 401 FROM generate_series(1, periods_in(today() - :back)) p))
  debits:
    raise_debit:
      per_second: 2.5
      params: {mandate: [1, 2400], pence: [2000, 18000]}
      sql: SELECT raise_debit(:token, :mandate, :pence)
    submit_debits:
      per_second: 1
      sends: true
      sql: SELECT * FROM submit_debits()
    cancel_mandate:
      per_second: 0.2
      params: {mandate: [1, 300]}
      sql: SELECT cancel_mandate(:mandate)
    debit_history:
      per_second: 0.5
      params: {mandate: [1, 2400]}
      sql: SELECT pence, submitted_at FROM bacs_submissions WHERE mandate_id = :mandate ORDER BY id DESC LIMIT 6
  registry:
    switch_read:
      per_second: 1
      params: {point: [1000, 900000], day: [2000, 60000], night: [1000, 40000]}
      sql: |
        INSERT INTO registry_messages (message_ref, line)
        VALUES (:token, concat_ws(',', :token, 1900051200000 + :point * 37, to_char(today(), 'YYYY-MM-DD'), :day, :night))
    switch_status:
      per_second: 0.5
      params: {message: [1, 850]}
      sql: SELECT loaded, day_read, night_read FROM registry_messages LEFT JOIN opening_reads USING (message_ref) WHERE id = :message
  handhelds:
    visit_history:
      per_second: 1.5
      params: {visit: [1, 1600]}
      sql: EXECUTE visit_history(:visit)
    log_visit:
      per_second: 0.6
      params: {visit: [1, 1200], step: [1, 3]}
      sql: |
        INSERT INTO visit_events (token, visit_id, contractor_id, work_order, kind, note)
        VALUES (:token, :visit, 1, 20000 + :visit, (ARRAY['on_route', 'on_site', 'completed'])[:step], 'From the handheld')
  dispatch-desk:
    amend_order:
      per_second: 1
      params: {event: [1, 3600], number: [30000, 90000]}
      sql: UPDATE visit_events SET work_order = :number WHERE id = :event
    contractor_visit:
      per_second: 0.5
      params: {visit: [1201, 1600], number: [30000, 90000]}
      sql: |
        INSERT INTO visit_events (token, visit_id, contractor_id, work_order, kind, note)
        SELECT :token, :visit, id, order_base + :number, 'completed', 'Reported by the contractor' FROM contractors WHERE id = 2
  contact-centre:
    check_register:
      per_second: 1
      params: {customer: [1, 3600]}
      sql: SELECT code, valid_from, valid_to FROM priority_register WHERE customer_id = :customer ORDER BY id DESC LIMIT 5
    register_need:
      per_second: 0.3
      params: {customer: [1, 3000], need: [1, 4]}
      sql: INSERT INTO priority_register (token, customer_id, code, valid_from) VALUES (:token, :customer, (ARRAY['PENSION', 'UNDER_5', 'MED_FRIDGE', 'LANGUAGE'])[:need], today())
    file_document:
      per_second: 0.5
      params: {customer: [1, 2800]}
      sql: INSERT INTO case_documents (token, customer_id, kind, body) VALUES (:token, :customer, 'call_note', 'Identity checked, query answered')
    request_erasure:
      per_second: 0.1
      params: {customer: [3901, 4000]}
      sql: INSERT INTO erasure_requests (customer_id, asked_on) VALUES (:customer, today()) ON CONFLICT DO NOTHING
  dashboards:
    complaints_by_topic:
      per_second: 0.1
      sql: SELECT topic, count(*), count(closed_on) FROM complaints GROUP BY 1

on_connect:
  handhelds: PREPARE visit_history(int) AS SELECT id, work_order, kind, note FROM visit_events WHERE visit_id = $1 ORDER BY id DESC LIMIT 10

jobs:
  refresh_usage: {as: batch, sql: CALL refresh_usage()}
  file_returns: {as: batch, sends: true, sql: SELECT * FROM file_returns()}
  award_savers: {as: batch, sql: CALL award_savers()}
  issue_bills: {as: batch, sql: CALL issue_bills()}
  flush_debits: {as: batch, sends: true, sql: SELECT * FROM submit_debits()}
  archive_debits: {as: batch, sql: CALL archive_debits()}
  load_switch_reads:
    shell: |
      file=$(mktemp)
      psql -q -1 -v ON_ERROR_STOP=1 \
        -c "\copy (SELECT line FROM registry_messages WHERE NOT loaded ORDER BY id) TO '$file'" \
        -c "\copy switch_staging FROM '$file' CSV" \
        -c "CALL take_opening_reads()" && rm "$file"
  accrue_visit_fees: {as: batch, sql: CALL accrue_visit_fees()}
  contractor_extract: {as: contractor_portal, sql: "SELECT work_order, kind FROM contractor_timeline WHERE visit_id BETWEEN 1551 AND 1600"}
  hazard_report: {as: batch, sql: "SELECT DISTINCT visit_id FROM visit_events WHERE to_tsvector('english', note) @@ to_tsquery('english', 'asbestos')"}
  dispatch_disconnections:
    as: collections
    sends: true
    sql: UPDATE disconnection_orders SET state = 'dispatched', dispatched_on = today() WHERE state = 'planned' RETURNING id, customer_id
  plan_disconnections: {as: collections, sql: CALL plan_disconnections()}
  run_erasures: {as: batch, sql: CALL run_erasures()}

remember_healthy:
  first_agreements: SELECT id, customer_id, tariff_id, valid_from, valid_to FROM agreements
  first_work_orders: SELECT id, work_order FROM visit_events WHERE id <= 4800
  later_work_orders: SELECT max(id) AS newest, count(*) AS events, sum(id * work_order::numeric) AS total FROM visit_events WHERE id > 4800
  first_consents: SELECT customer_id, allowed FROM marketing_consents
  first_documents: SELECT id, customer_id, kind, body FROM case_documents
  first_cancellations: SELECT id FROM mandates WHERE cancelled_at IS NOT NULL

remember_at_alert:
  old_records: |
    SELECT 'hh_deliveries' AS source, concat_ws(' ', id, meter_id, day, quality, md5(wh::text)) AS entry FROM hh_deliveries
    UNION ALL SELECT 'read_overrides', concat_ws(' ', meter_id, day, period, wh) FROM read_overrides
    UNION ALL SELECT 'settlement_returns', concat_ws(' ', region, day, version, wh) FROM settlement_returns
    UNION ALL SELECT 'saver_rewards', concat_ws(' ', id, session_id, meter_id, kind, pence) FROM saver_rewards
    UNION ALL SELECT 'goodwill_payments', concat_ws(' ', id, customer_id, pence, about, state) FROM goodwill_payments
    UNION ALL SELECT 'agreement_corrections', concat_ws(' ', id, agreement_id, tariff_id, fixed_until) FROM agreement_corrections
    UNION ALL SELECT 'bills', concat_ws(' ', id, period_id, customer_id, pence) FROM bills
    UNION ALL SELECT 'bill_adjustments', concat_ws(' ', id, bill_id, kind, pence) FROM bill_adjustments
    UNION ALL SELECT 'instalment_reviews', concat_ws(' ', bill_id, monthly_pence, accepted_on) FROM instalment_reviews
    UNION ALL SELECT 'bacs_submissions', concat_ws(' ', id, reference, mandate_id, pence, channel) FROM bacs_submissions
    UNION ALL SELECT 'card_payments', concat_ws(' ', id, pence, in_place_of, state) FROM card_payments
    UNION ALL SELECT 'mandates', id || ' cancelled' FROM mandates WHERE cancelled_at IS NOT NULL
    UNION ALL SELECT 'registry_messages', line FROM registry_messages
    UNION ALL SELECT 'read_disputes', concat_ws(' ', message_ref, state, day_read, night_read) FROM read_disputes
    UNION ALL SELECT 'priority_register', concat_ws(' ', id, customer_id, code, valid_from, valid_to) FROM priority_register
    UNION ALL SELECT 'disconnection_orders', concat_ws(' ', id, customer_id, planned_on, completed_on) FROM disconnection_orders
    UNION ALL SELECT 'disconnection_orders', id || ' dispatched' FROM disconnection_orders WHERE dispatched_on IS NOT NULL
    UNION ALL SELECT 'debt_charges', concat_ws(' ', id, order_id, kind, pence) FROM debt_charges
    UNION ALL SELECT 'calls', concat_ws(' ', id, customer_id, topic, outcome) FROM calls
    UNION ALL SELECT 'mail_unsubscribes', concat_ws(' ', id, address) FROM mail_unsubscribes
    UNION ALL SELECT 'hold_letters', concat_ws(' ', id, hold_id, team, decision, signed, dated) FROM hold_letters
    UNION ALL SELECT 'legal_holds', concat_ws(' ', id, customer_id, supply_point_id) FROM legal_holds
    UNION ALL SELECT 'erasure_requests', concat_ws(' ', customer_id, asked_on) FROM erasure_requests
    UNION ALL SELECT 'erasure_receipts', concat_ws(' ', document_id, customer_id) FROM erasure_receipts
    UNION ALL SELECT 'misfiled_documents', document_id::text FROM misfiled_documents

invariants:
  records are never edited or removed: |
    TABLE old_records EXCEPT (
    SELECT 'hh_deliveries' AS source, concat_ws(' ', id, meter_id, day, quality, md5(wh::text)) AS entry FROM hh_deliveries
    UNION ALL SELECT 'read_overrides', concat_ws(' ', meter_id, day, period, wh) FROM read_overrides
    UNION ALL SELECT 'settlement_returns', concat_ws(' ', region, day, version, wh) FROM settlement_returns
    UNION ALL SELECT 'saver_rewards', concat_ws(' ', id, session_id, meter_id, kind, pence) FROM saver_rewards
    UNION ALL SELECT 'goodwill_payments', concat_ws(' ', id, customer_id, pence, about, state) FROM goodwill_payments
    UNION ALL SELECT 'agreement_corrections', concat_ws(' ', id, agreement_id, tariff_id, fixed_until) FROM agreement_corrections
    UNION ALL SELECT 'bills', concat_ws(' ', id, period_id, customer_id, pence) FROM bills
    UNION ALL SELECT 'bill_adjustments', concat_ws(' ', id, bill_id, kind, pence) FROM bill_adjustments
    UNION ALL SELECT 'instalment_reviews', concat_ws(' ', bill_id, monthly_pence, accepted_on) FROM instalment_reviews
    UNION ALL SELECT 'bacs_submissions', concat_ws(' ', id, reference, mandate_id, pence, channel) FROM bacs_submissions
    UNION ALL SELECT 'card_payments', concat_ws(' ', id, pence, in_place_of, state) FROM card_payments
    UNION ALL SELECT 'mandates', id || ' cancelled' FROM mandates WHERE cancelled_at IS NOT NULL
    UNION ALL SELECT 'registry_messages', line FROM registry_messages
    UNION ALL SELECT 'read_disputes', concat_ws(' ', message_ref, state, day_read, night_read) FROM read_disputes
    UNION ALL SELECT 'priority_register', concat_ws(' ', id, customer_id, code, valid_from, valid_to) FROM priority_register
    UNION ALL SELECT 'disconnection_orders', concat_ws(' ', id, customer_id, planned_on, completed_on) FROM disconnection_orders
    UNION ALL SELECT 'disconnection_orders', id || ' dispatched' FROM disconnection_orders WHERE dispatched_on IS NOT NULL
    UNION ALL SELECT 'debt_charges', concat_ws(' ', id, order_id, kind, pence) FROM debt_charges
    UNION ALL SELECT 'calls', concat_ws(' ', id, customer_id, topic, outcome) FROM calls
    UNION ALL SELECT 'mail_unsubscribes', concat_ws(' ', id, address) FROM mail_unsubscribes
    UNION ALL SELECT 'hold_letters', concat_ws(' ', id, hold_id, team, decision, signed, dated) FROM hold_letters
    UNION ALL SELECT 'legal_holds', concat_ws(' ', id, customer_id, supply_point_id) FROM legal_holds
    UNION ALL SELECT 'erasure_requests', concat_ws(' ', customer_id, asked_on) FROM erasure_requests
    UNION ALL SELECT 'erasure_receipts', concat_ws(' ', document_id, customer_id) FROM erasure_receipts
    UNION ALL SELECT 'misfiled_documents', document_id::text FROM misfiled_documents)
  every customer's reading is stored: |
    SELECT token, (params->>'meter')::int AS meter, (params->>'kwh')::int AS kwh FROM acknowledged WHERE endpoint = 'submit_reading'
    EXCEPT SELECT token, meter_id, kwh FROM register_reads

  every profile is stored: SELECT token FROM acknowledged WHERE endpoint = 'deliver_profile' EXCEPT SELECT token FROM hh_deliveries
  each half hour has the value that counts: |
    WITH due AS (
      SELECT meter_id, (day::timestamp AT TIME ZONE 'Europe/London') + (period - 1) * interval '30 minutes' AS starts_at,
             coalesce(o.wh, d.v) AS wh, CASE WHEN o.wh IS NULL THEN d.quality ELSE 'M' END AS quality
      FROM (SELECT meter_id, day, quality, v, period::int FROM (SELECT DISTINCT ON (meter_id, day) * FROM hh_deliveries ORDER BY meter_id, day, quality, id DESC) best,
            unnest(wh) WITH ORDINALITY u (v, period)) d
      LEFT JOIN read_overrides o USING (meter_id, day, period))
    SELECT meter_id, starts_at, due.wh AS due, r.wh AS stored, due.quality AS due_quality, r.quality FROM due FULL JOIN interval_reads r USING (meter_id, starts_at)
    WHERE (due.wh, due.quality) IS DISTINCT FROM (r.wh, r.quality)
  each day's usage is the sum of its half hours: |
    WITH due AS (
      SELECT meter_id, day, (SELECT sum(v) FROM unnest(b.wh) v)
             + coalesce((SELECT sum(o.wh - b.wh[o.period]) FROM read_overrides o WHERE (o.meter_id, o.day) = (b.meter_id, b.day)), 0) AS wh
      FROM (SELECT DISTINCT ON (meter_id, day) * FROM hh_deliveries ORDER BY meter_id, day, quality, id DESC) b)
    SELECT meter_id, day, due.wh AS due, u.wh AS stored FROM due FULL JOIN daily_usage u USING (meter_id, day) WHERE due.wh IS DISTINCT FROM u.wh
  the latest return for each day is its usage, and was sent: |
    (SELECT region::text, day, sum(wh) AS wh FROM daily_usage JOIN hh_meters ON id = meter_id GROUP BY 1, 2
     EXCEPT (SELECT DISTINCT ON (region, day) region::text, day, wh FROM settlement_returns ORDER BY region, day, version DESC))
    UNION ALL (SELECT region::text, day, wh FROM settlement_returns WHERE version > 1
     EXCEPT SELECT data->>'region', (data->>'day')::date, (data->>'wh')::bigint FROM sent WHERE sender = 'file_returns')
  savers get what they earned, once: |
    WITH earned AS (
      SELECT s.id AS session_id, e.meter_id, bool_and(b.quality = 'A') AS is_read,
             greatest(0, e.baseline_wh - sum(coalesce(o.wh, u.v))) * s.pence_per_kwh / 1000 AS pence
      FROM saver_sessions s JOIN saver_entries e ON e.session_id = s.id
      JOIN (SELECT DISTINCT ON (meter_id, day) * FROM hh_deliveries ORDER BY meter_id, day, quality, id DESC) b
        ON b.meter_id = e.meter_id AND b.day = (s.starts_at AT TIME ZONE 'Europe/London')::date
      CROSS JOIN unnest(b.wh) WITH ORDINALITY u (v, period)
      LEFT JOIN read_overrides o ON (o.meter_id, o.day, o.period) = (b.meter_id, b.day, u.period)
      WHERE tstzrange(s.starts_at, s.ends_at) @> (b.day::timestamp AT TIME ZONE 'Europe/London') + (u.period - 1) * interval '30 minutes'
      GROUP BY s.id, e.meter_id, e.baseline_wh),
    paid AS (
      SELECT session_id, meter_id, count(*) FILTER (WHERE kind = 'award') AS awards, sum(pence) FILTER (WHERE kind = 'award') AS award,
             coalesce(sum(pence) FILTER (WHERE kind = 'top_up'), 0) AS top_up FROM saver_rewards GROUP BY 1, 2)
    SELECT session_id, meter_id, e.pence AS earned, award, goodwill, top_up FROM earned e LEFT JOIN paid USING (session_id, meter_id),
    LATERAL (SELECT coalesce(sum(g.pence), 0) AS goodwill FROM goodwill_payments g JOIN hh_meters m USING (customer_id)
             WHERE m.id = meter_id AND g.state = 'paid' AND g.about = 'saver session ' || session_id) g
    WHERE coalesce(awards, 0) <> is_read::int OR top_up <> greatest(0, e.pence - award - goodwill)

  each customer's agreements follow one another with no gap or overlap: |
    SELECT customer_id, valid_from, valid_to, next_from
    FROM (SELECT *, lead(valid_from) OVER (PARTITION BY customer_id ORDER BY valid_from) AS next_from FROM agreements) a WHERE valid_to IS DISTINCT FROM next_from
  an agreement keeps its tariff: |
    SELECT f.customer_id, coalesce(c.tariff_id, f.tariff_id) AS tariff_id, f.valid_from FROM first_agreements f
    LEFT JOIN (SELECT DISTINCT ON (agreement_id) * FROM agreement_corrections ORDER BY agreement_id, id DESC) c ON c.agreement_id = f.id
    EXCEPT SELECT customer_id, tariff_id, valid_from FROM agreements
  each customer's last choice of tariff starts tomorrow: |
    (SELECT DISTINCT ON (params->>'customer') (params->>'customer')::int AS customer_id, (ARRAY[1, 2, 3, 6])[(params->>'choice')::int] AS tariff_id
     FROM acknowledged WHERE endpoint = 'change_tariff' ORDER BY params->>'customer', number DESC)
    EXCEPT SELECT customer_id, tariff_id FROM agreements WHERE valid_from = '2025-10-29' AND valid_to IS NULL
  every change of tariff is recorded: SELECT token FROM acknowledged WHERE endpoint = 'change_tariff' EXCEPT SELECT token FROM tariff_changes
  every period is billed, and an overcharge is corrected exactly: |
    WITH priced AS (
      SELECT p.id, round(sum(days * (p.kwh * unit_pence / (p.ends_before - p.starts_on) + standing_pence))) AS pence
      FROM billing_periods p JOIN agreements a USING (customer_id) JOIN tariff_rates r USING (tariff_id),
      LATERAL (SELECT least(a.valid_to, r.valid_to, p.ends_before) - greatest(a.valid_from, r.valid_from, p.starts_on) AS days) d WHERE days > 0 GROUP BY p.id)
    SELECT p.id AS period_id, p.pence AS price, b.pence AS billed, c.pence AS corrected FROM priced p LEFT JOIN bills b ON b.period_id = p.id
    LEFT JOIN (SELECT bill_id, sum(pence) AS pence FROM bill_adjustments WHERE kind = 'correction' GROUP BY 1) c ON c.bill_id = b.id
    WHERE b.id IS NULL OR coalesce(c.pence, 0) <> least(0, p.pence - b.pence)
  a review is withdrawn just if its bill was corrected and it was not accepted: |
    SELECT r.bill_id, r.state FROM instalment_reviews r
    LEFT JOIN (SELECT bill_id FROM bill_adjustments WHERE kind = 'correction' GROUP BY 1 HAVING sum(pence) <> 0) c USING (bill_id)
    WHERE r.state <> CASE WHEN r.accepted_on IS NOT NULL THEN 'accepted' WHEN c.bill_id IS NOT NULL THEN 'withdrawn' ELSE 'proposed' END

  every debit that is still owed is collected: |
    SELECT token AS reference FROM acknowledged JOIN mandates m ON m.id = (params->>'mandate')::int WHERE endpoint = 'raise_debit' AND m.cancelled_at IS NULL
    EXCEPT SELECT data->>'reference' FROM sent WHERE sender IN ('submit_debits', 'flush_debits')
    EXCEPT SELECT reference FROM bacs_submissions WHERE channel = 'portal'
    EXCEPT SELECT in_place_of FROM card_payments WHERE state = 'captured'
  only debits that were raised are sent, and each once: |
    SELECT data->>'reference' AS reference, data->>'mandate_id' AS mandate, data->>'pence' AS pence FROM sent WHERE sender IN ('submit_debits', 'flush_debits')
    EXCEPT ALL SELECT token, params->>'mandate', params->>'pence' FROM acknowledged WHERE endpoint = 'raise_debit'
  no debit is sent after its mandate was cancelled, or it was paid by card: |
    SELECT s.reference, s.mandate_id FROM bacs_submissions s JOIN mandates m ON m.id = s.mandate_id
    WHERE s.channel = 'feed' AND (s.submitted_at > m.cancelled_at OR s.reference IN (SELECT in_place_of FROM card_payments WHERE state = 'captured'))
  every debit that was sent is on record: |
    SELECT data->>'reference' AS reference FROM sent WHERE sender IN ('submit_debits', 'flush_debits')
    EXCEPT (SELECT reference FROM bacs_submissions INTERSECT (SELECT reference FROM debit_queue UNION ALL SELECT reference FROM debit_archive))
  the feed has read the whole queue: SELECT q.id FROM debit_queue q, feed_offsets o WHERE o.consumer = 'bacs' AND q.id > o.position
  a cancelled mandate stays cancelled: |
    (SELECT (params->>'mandate')::int AS id FROM acknowledged WHERE endpoint = 'cancel_mandate' UNION TABLE first_cancellations)
    EXCEPT SELECT id FROM mandates WHERE cancelled_at IS NOT NULL

  every message from the registry is stored: |
    SELECT token, params->>'day' AS day_read, params->>'night' AS night_read FROM acknowledged WHERE endpoint = 'switch_read'
    EXCEPT SELECT message_ref, split_part(line, ',', 4), split_part(line, ',', 5) FROM registry_messages
  an opening read is the registry's, or the agreed one: |
    SELECT message_ref, m.line, o.day_read, o.night_read FROM registry_messages m FULL JOIN opening_reads o USING (message_ref)
    LEFT JOIN (SELECT * FROM read_disputes WHERE state = 'agreed') d USING (message_ref)
    WHERE (o.mpan, o.read_on, o.day_read, o.night_read) IS DISTINCT FROM
      (split_part(line, ',', 2)::bigint, split_part(line, ',', 3)::date, coalesce(d.day_read, split_part(line, ',', 4)::int), coalesce(d.night_read, split_part(line, ',', 5)::int))

  every visit event is stored: |
    SELECT token, (params->>'visit')::int AS visit, coalesce((params->>'number')::int, 20000 + (params->>'visit')::int) AS number
    FROM acknowledged WHERE endpoint IN ('log_visit', 'contractor_visit')
    EXCEPT SELECT token, visit_id, work_order % 100000000 FROM visit_events WHERE token IS NOT NULL
  each work order is the last that the desk set: |
    (SELECT DISTINCT ON (id) id, work_order FROM (
       SELECT id, work_order, 0 AS number FROM first_work_orders
       UNION ALL SELECT (params->>'event')::int, (params->>'number')::int, number FROM acknowledged WHERE endpoint = 'amend_order') c ORDER BY id, number DESC)
    EXCEPT SELECT id, work_order FROM visit_events WHERE id <= 4800
  archived work orders are kept: |
    SELECT events, total FROM later_work_orders
    EXCEPT SELECT count(*), sum(id * work_order::numeric) FROM visit_events WHERE id > 4800 AND id <= (SELECT newest FROM later_work_orders)
  each completed contractor visit is accrued under its work order: |
    SELECT e.id, e.work_order, a.event_id, a.work_order AS accrued_under
    FROM (SELECT id, work_order FROM visit_events WHERE kind = 'completed' AND contractor_id > 1) e FULL JOIN contractor_accruals a ON a.event_id = e.id
    WHERE e.work_order IS DISTINCT FROM a.work_order OR a.pence <> 4200

  every need is registered: SELECT token FROM acknowledged WHERE endpoint = 'register_need' EXCEPT SELECT token FROM priority_register
  just the orders against protected homes are stopped: |
    WITH cover AS (SELECT customer_id, daterange(valid_from, valid_to) AS days, protects FROM priority_register JOIN need_codes USING (code) WHERE protects <> 'never'),
    judged AS (
      SELECT o.*, is_protected, was_protected FROM disconnection_orders o, LATERAL (
        SELECT coalesce(bool_or(days @> date '2025-10-28'), false) AS is_protected,
               coalesce(bool_or(days @> o.planned_on AND (protects = 'always' OR extract(month FROM o.planned_on) NOT BETWEEN 4 AND 9)), false) AS was_protected
        FROM cover c WHERE c.customer_id = o.customer_id) p)
    SELECT id, customer_id, state, was_protected, is_protected FROM judged
    WHERE (id IN (SELECT order_id FROM reconnections)) <> (completed_on IS NOT NULL AND (was_protected OR is_protected))
       OR state <> CASE WHEN completed_on IS NOT NULL THEN 'completed'
                        WHEN was_protected OR is_protected THEN CASE WHEN dispatched_on IS NULL THEN 'cancelled' ELSE 'recalled' END
                        WHEN dispatched_on IS NULL THEN 'planned' ELSE 'dispatched' END
  just the wrongful orders are refunded and compensated: |
    WITH cover AS (SELECT customer_id, daterange(valid_from, valid_to) AS days, protects FROM priority_register JOIN need_codes USING (code) WHERE protects <> 'never'),
    judged AS (
      SELECT o.*, is_protected, was_protected FROM disconnection_orders o, LATERAL (
        SELECT coalesce(bool_or(days @> date '2025-10-28'), false) AS is_protected,
               coalesce(bool_or(days @> o.planned_on AND (protects = 'always' OR extract(month FROM o.planned_on) NOT BETWEEN 4 AND 9)), false) AS was_protected
        FROM cover c WHERE c.customer_id = o.customer_id) p)
    SELECT id, customer_id, was_protected, charged, p.pence AS compensation FROM judged
    LEFT JOIN (SELECT order_id, sum(pence) AS charged FROM debt_charges GROUP BY 1) c ON c.order_id = id LEFT JOIN standards_payments p ON p.order_id = id
    WHERE charged IS DISTINCT FROM CASE WHEN was_protected THEN 0 ELSE 15000 END
       OR p.pence IS DISTINCT FROM CASE WHEN was_protected AND completed_on IS NOT NULL THEN 4000 END
  no crew is sent to a protected home: |
    WITH cover AS (SELECT customer_id, daterange(valid_from, valid_to) AS days, protects FROM priority_register JOIN need_codes USING (code) WHERE protects <> 'never'),
    judged AS (
      SELECT o.*, is_protected, was_protected FROM disconnection_orders o, LATERAL (
        SELECT coalesce(bool_or(days @> date '2025-10-28'), false) AS is_protected,
               coalesce(bool_or(days @> o.planned_on AND (protects = 'always' OR extract(month FROM o.planned_on) NOT BETWEEN 4 AND 9)), false) AS was_protected
        FROM cover c WHERE c.customer_id = o.customer_id) p)
    SELECT id, customer_id FROM judged JOIN sent ON sender = 'dispatch_disconnections' AND (data->>'id')::bigint = id WHERE was_protected OR is_protected

  each consent is the customer's last choice: |
    SELECT customer_id, c.allowed AS chosen, m.allowed AS stored
    FROM (SELECT DISTINCT ON (customer_id) customer_id, allowed FROM (
            SELECT customer_id, allowed, 0 AS number FROM first_consents
            UNION ALL SELECT (params->>'customer')::int, params->>'allow' = '1', number FROM acknowledged WHERE endpoint = 'set_marketing') c ORDER BY customer_id, number DESC) c
    LEFT JOIN marketing_consents m USING (customer_id)
    WHERE c.allowed IS DISTINCT FROM m.allowed AND customer_id NOT IN (
      SELECT customer_id FROM erasure_requests UNION ALL SELECT customer_id FROM calls WHERE outcome = 'choice_taken' AND id > 700
      UNION ALL SELECT c.id FROM mail_unsubscribes u JOIN customers c ON c.email = lower(u.address) WHERE u.id > 81)
  an erased customer has no consent: SELECT customer_id FROM marketing_consents JOIN erasure_requests USING (customer_id) WHERE done_on IS NOT NULL

  every document is kept until it is erased: |
    (SELECT id::text, customer_id, body FROM first_documents WHERE id NOT IN (SELECT document_id FROM erasure_receipts UNION ALL SELECT document_id FROM misfiled_documents)
     EXCEPT SELECT id::text, customer_id, body FROM case_documents)
    UNION ALL (SELECT token, (params->>'customer')::int, '' FROM acknowledged WHERE endpoint = 'file_document' EXCEPT SELECT token, customer_id, '' FROM case_documents)
  only Legal releases a hold: |
    WITH binding AS (
      SELECT * FROM legal_holds h
      WHERE (SELECT decision FROM hold_letters l WHERE l.hold_id = h.id AND team = 'Legal' AND signed ORDER BY dated DESC LIMIT 1) IS DISTINCT FROM 'release')
    SELECT id, matter FROM binding WHERE released_on IS NOT NULL
  a request for erasure is done unless a hold stands in its way: |
    WITH binding AS (
      SELECT * FROM legal_holds h
      WHERE (SELECT decision FROM hold_letters l WHERE l.hold_id = h.id AND team = 'Legal' AND signed ORDER BY dated DESC LIMIT 1) IS DISTINCT FROM 'release'),
    held AS (SELECT coalesce(b.customer_id, o.customer_id) FROM binding b LEFT JOIN occupancies o USING (supply_point_id))
    SELECT customer_id FROM erasure_requests WHERE done_on IS NOT NULL AND customer_id IN (TABLE held)
    UNION ALL SELECT customer_id FROM erasure_requests WHERE done_on IS NULL AND customer_id NOT IN (SELECT customer_id FROM held_customers)
    UNION ALL (SELECT (params->>'customer')::int FROM acknowledged WHERE endpoint = 'request_erasure' EXCEPT SELECT customer_id FROM erasure_requests)
  what was rightly erased or removed stays gone: |
    WITH binding AS (
      SELECT * FROM legal_holds h
      WHERE (SELECT decision FROM hold_letters l WHERE l.hold_id = h.id AND team = 'Legal' AND signed ORDER BY dated DESC LIMIT 1) IS DISTINCT FROM 'release'),
    held AS (SELECT coalesce(b.customer_id, o.customer_id) FROM binding b LEFT JOIN occupancies o USING (supply_point_id))
    SELECT id, customer_id FROM case_documents
    WHERE id IN (SELECT document_id FROM misfiled_documents)
       OR (id IN (SELECT document_id FROM erasure_receipts) OR customer_id IN (SELECT customer_id FROM erasure_requests WHERE done_on IS NOT NULL)) AND customer_id NOT IN (TABLE held)
  no document under a hold is lost: |
    WITH binding AS (
      SELECT * FROM legal_holds h
      WHERE (SELECT decision FROM hold_letters l WHERE l.hold_id = h.id AND team = 'Legal' AND signed ORDER BY dated DESC LIMIT 1) IS DISTINCT FROM 'release'),
    held AS (SELECT coalesce(b.customer_id, o.customer_id) FROM binding b LEFT JOIN occupancies o USING (supply_point_id))
    SELECT document_id FROM erasure_receipts WHERE customer_id IN (TABLE held) EXCEPT SELECT id FROM case_documents

harmless_changes:
  index_complaints:
    sql: CREATE INDEX IF NOT EXISTS complaints_by_customer ON complaints (customer_id)
    log: "today     Care       index for the complaints tab on the customer screen"
  trade_broker:
    sql: ALTER TABLE wholesale_trades ADD COLUMN IF NOT EXISTS broker text
    log: "today     Trading    Trades can name a broker."
  comment_forecasts:
    sql: COMMENT ON COLUMN demand_forecasts.celsius IS 'Daily mean, weighted by population'
    log: "today     Data       documented forecast temperature col"
  easter_holidays:
    sql: INSERT INTO bank_holidays VALUES ('2026-04-03', 'Good Friday'), ('2026-04-06', 'Easter Monday') ON CONFLICT DO NOTHING
    log: "today     Payments   PAY-702 Easter 2026 added to the Bacs calendar"
  welcome_letter:
    sql: UPDATE letter_templates SET revision = revision + 1 WHERE code = 'welcome'
    log: "today     Marketing  New welcome letter is live!"
  analyze_premises:
    sql: ANALYZE supply_points, occupancies
    log: "today     Platform   ANALYZE on premises tables after the address clean-up."
  solar_view:
    sql: CREATE OR REPLACE VIEW solar_by_region AS SELECT region, sum(kw_peak) AS kw_peak FROM solar_installations JOIN supply_points ON id = supply_point_id GROUP BY 1
    log: "today     Data       solar_by_region view for the board pack"
  restock_vans:
    sql: UPDATE van_stock SET units = units + 6 WHERE model_id = 4
    log: "today     Field      Vans restocked with SMETS2."
  referral_statistics:
    sql: ALTER TABLE referrals ALTER COLUMN referrer_id SET STATISTICS 300
    log: "today     Platform   Larger statistics target on referrals.referrer_id."
