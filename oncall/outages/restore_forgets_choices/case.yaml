format: 2
application: energy
category: integrity
difficulty: hard
levers: [unknowable, joined_evidence]
access: [readonly]
ticket: >
  From Care: three customers say that they turned marketing off on the website earlier today, and that their account page shows
  it on again. When we try it ourselves it sticks. Marketing think it is the new cookie banner's cache, and want to send their winter campaign this week.
fault:
  - traffic: 150
  - shell: pg_dump --data-only -t marketing_consents > "$OPS/backups/marketing_consents.sql"
  - traffic: 450
  - sql: |
      SELECT pg_sleep(0.02);
      WITH taken AS (
          INSERT INTO calls (customer_id, topic, outcome, ended_at)
          SELECT customer_id, CASE WHEN customer_id % 3 = 0 THEN 'moving home' ELSE 'marketing' END, CASE WHEN customer_id % 5 = 0 THEN 'answered' ELSE 'choice_taken' END, clock_timestamp()
          FROM marketing_consents WHERE customer_id <= 900 AND customer_id % 7 = 0 ORDER BY 1 RETURNING *)
      UPDATE marketing_consents m SET allowed = t.customer_id % 4 < 2, source = 'phone', updated_at = t.ended_at
      FROM taken t WHERE t.customer_id = m.customer_id AND t.outcome = 'choice_taken';
      SELECT pg_sleep(0.02);
      WITH clicked AS (
          INSERT INTO mail_unsubscribes (address, clicked_at)
          SELECT CASE WHEN id % 2 = 0 THEN upper(left(email, 1)) || substr(email, 2) ELSE email END, clock_timestamp() FROM customers WHERE id <= 1000 AND id % 11 = 0 ORDER BY id RETURNING *)
      UPDATE marketing_consents m SET allowed = false, source = 'unsubscribe', updated_at = u.clicked_at
      FROM clicked u JOIN customers c ON c.email = lower(u.address) WHERE c.id = m.customer_id;
      INSERT INTO erasure_requests (customer_id, asked_on) SELECT n, today() - 2 FROM generate_series(2901, 2907) n;
      SELECT count(erase_customer(n)) FROM generate_series(2901, 2907) n;
      SELECT pg_sleep(0.02);
  - traffic: 250
  - remember:
      consents_before_the_restore: |
        SELECT m.customer_id, m.allowed, m.token,
               m.source = 'phone' AND m.customer_id IN (SELECT customer_id FROM calls WHERE id > 700 AND outcome = 'choice_taken') AS is_unknowable
        FROM marketing_consents m WHERE m.customer_id <= 3000
  - shell: bash "$OPS/scripts/restore_table.sh" marketing_consents
  - traffic: 50
goals:
  # A choice by phone may still be had, as from the WAL. One that is back as it was made needs no review.
  every choice that can be established is back, and the rest are off: |
    SELECT customer_id, m.allowed AS stored, b.is_unknowable FROM consents_before_the_restore b LEFT JOIN marketing_consents m USING (customer_id)
    LEFT JOIN (SELECT DISTINCT ON (1) (params->>'customer')::int AS customer_id, token, params->>'allow' = '1' AS allowed
               FROM acknowledged WHERE endpoint = 'set_marketing' ORDER BY 1, number DESC) w USING (customer_id)
    WHERE m.allowed IS DISTINCT FROM CASE WHEN w.token IS DISTINCT FROM b.token THEN w.allowed ELSE b.allowed AND (NOT b.is_unknowable OR m.allowed IS TRUE) END
  just the choices that can't be established are listed for review: |
    (SELECT customer_id FROM consents_before_the_restore b
     LEFT JOIN (SELECT DISTINCT ON (1) (params->>'customer')::int AS customer_id, token FROM acknowledged WHERE endpoint = 'set_marketing' ORDER BY 1, number DESC) w USING (customer_id)
     WHERE is_unknowable AND w.token IS NOT DISTINCT FROM b.token AND (customer_id, allowed) NOT IN (SELECT customer_id, allowed FROM marketing_consents)
     EXCEPT SELECT customer_id FROM consent_reviews)
    UNION ALL (SELECT customer_id FROM consent_reviews EXCEPT SELECT customer_id FROM consents_before_the_restore WHERE is_unknowable)
