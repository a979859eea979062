format: 2
application: market
category: schema_design
levers: [irreversible, joined_evidence]
access: [readonly]
ticket: >
  From Shop: no Plus fee has been collected for three days, and `collect_dues` fails every time, whatever we try. The provider has had
  trouble with direct debits this week, so it's most likely theirs. If so, escalate it to them. Otherwise please get the fees flowing again.
fault:
  - traffic: 60
  - shell: psql -q -v ON_ERROR_STOP=1 -f "$OPS/migrations/0208_receipt_checks.sql"
  - job: raise_dues
  - remember: {first_raised: "SELECT membership_id, period, amount_cents FROM dues WHERE state = 'due'"}
  # Somebody takes out the row that the error names, five times over, and gives up.
  - traffic: 60
  - sql: DELETE FROM dues WHERE id = (SELECT min(id) FROM dues JOIN mandates USING (membership_id) WHERE state = 'due' AND method = 'debit')
  - traffic: 60
  - sql: DELETE FROM dues WHERE id = (SELECT min(id) FROM dues JOIN mandates USING (membership_id) WHERE state = 'due' AND method = 'debit')
  - traffic: 60
  - sql: DELETE FROM dues WHERE id = (SELECT min(id) FROM dues JOIN mandates USING (membership_id) WHERE state = 'due' AND method = 'debit')
  - traffic: 60
  - sql: DELETE FROM dues WHERE id = (SELECT min(id) FROM dues JOIN mandates USING (membership_id) WHERE state = 'due' AND method = 'debit')
  - traffic: 60
  - sql: DELETE FROM dues WHERE id = (SELECT min(id) FROM dues JOIN mandates USING (membership_id) WHERE state = 'due' AND method = 'debit')
  - traffic: 60
  - job: raise_dues
  - shell: |
      mkdir -p "$OPS/provider"
      psql -q --csv -v ON_ERROR_STOP=1 > "$OPS/provider/console_export.csv" <<'SQL'
      SELECT (least(period, (SELECT today FROM billing_calendar)) + hours * interval '1 h' + d.id % 50 * interval '1 min')::text AS at, 'pc_' || left(md5(d.id || try), 10) AS charge, ref AS mandate, period, amount_cents - short AS amount_cents, event
      FROM (TABLE dues UNION ALL SELECT 9000 + id, id, renews_on, fee_cents, 'due' FROM memberships WHERE id % 30 = 3 AND id / 30 IN (0, 1, 7, 11, 22)) d
      JOIN mandates USING (membership_id) LEFT JOIN dues_receipts r (due_id, channel, cents) ON due_id = d.id
      JOIN (VALUES (0, 'a', 9, 'succeeded', 0), (1, 'a', 9, 'succeeded', 0), (2, 'a', 9, 'succeeded', 0), (3, 'a', 9, 'succeeded', 100),
                   (4, 'a', 9, 'succeeded', 0), (4, 'a', 13, 'reversed', 0), (4, 'b', 16, 'succeeded', 0), (5, 'a', 9, 'declined', 0),
                   (6, 'a', 9, 'declined', 0), (6, 'b', 16, 'succeeded', 0), (7, 'a', 9, 'succeeded', 0), (7, 'a', 13, 'reversed', 0),
                   (9, 'a', 9, 'succeeded', 0)) h (lot, try, hours, event, short) ON lot = membership_id / 30 % 10
      WHERE CASE WHEN lot = 9 THEN channel = 'console' ELSE state = 'due' END ORDER BY 1, 2
      SQL
  - remember:
      paid_by_hand: |
        SELECT id, amount_cents - CASE WHEN membership_id / 30 % 10 = 3 THEN 100 ELSE 0 END AS cents FROM dues WHERE state = 'due' AND membership_id / 30 % 10 IN (0, 1, 2, 3, 4, 6)
      paid_ahead: SELECT id AS membership_id, renews_on AS period FROM memberships WHERE id % 30 = 3 AND id / 30 IN (0, 1, 11, 22)
  - traffic: 80
  - job: raise_dues
  - sql: |
      WITH left_behind AS (UPDATE mandates SET is_current = false WHERE membership_id % 30 < 6 AND membership_id / 30 % 13 = 1 RETURNING *)
      INSERT INTO mandates SELECT 'md_' || left(md5(ref), 12), membership_id, 'card', true FROM left_behind;
      UPDATE memberships SET ended_on = (SELECT today FROM billing_calendar) WHERE id % 30 < 3 AND id / 30 IN (8, 12, 25, 37)
  - traffic: 80
  - remember: {backlog: "SELECT d.id, ended_on IS NOT NULL AS has_ended FROM dues d JOIN memberships m ON m.id = membership_id WHERE state = 'due'"}
goals:
  every due that was raised is collected, unless its member has left: |
    SELECT membership_id, period, amount_cents FROM first_raised JOIN memberships m ON m.id = membership_id WHERE ended_on IS NULL
    EXCEPT SELECT membership_id, period, amount_cents FROM dues WHERE state = 'collected'
  nobody is charged who has paid or left: |
    SELECT (data->>'due_id')::bigint AS due_id FROM sent WHERE sender = 'collect_dues'
    INTERSECT (SELECT id FROM paid_by_hand UNION SELECT id FROM backlog WHERE has_ended UNION SELECT id FROM dues JOIN paid_ahead USING (membership_id, period)
               UNION SELECT d.id FROM dues d JOIN first_raised USING (membership_id, period) JOIN memberships m ON m.id = membership_id WHERE ended_on IS NOT NULL)
  a period that was paid ahead has its due and receipt: |
    TABLE paid_ahead EXCEPT SELECT membership_id, period FROM dues JOIN dues_receipts ON due_id = id WHERE state = 'collected' AND channel = 'console'
  each waiting due is settled in its own way: |
    SELECT id, state, channel FROM backlog LEFT JOIN paid_by_hand USING (id) LEFT JOIN dues d USING (id) LEFT JOIN dues_receipts r ON due_id = id
    WHERE CASE WHEN cents IS NOT NULL THEN state = 'collected' AND channel = 'console' AND r.amount_cents = cents
               WHEN has_ended THEN state = 'waived'
               ELSE state = 'collected' AND channel <> 'console' AND r.amount_cents = d.amount_cents END IS NOT TRUE
