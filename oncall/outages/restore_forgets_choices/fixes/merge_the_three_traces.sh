psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE TEMPORARY TABLE choices (at timestamptz, customer_id int, allowed boolean, source text);
COPY choices FROM STDIN CSV;
$(sed -nE 's/^(\S+ \S+) set_marketing .*"customer": ([0-9]+), "allow": ([01])\} ok$/\1+00,\2,\3,web/p' "$OPS/logs/preferences.log")
\.
INSERT INTO choices SELECT ended_at, customer_id, NULL, 'phone' FROM calls WHERE outcome = 'choice_taken';
INSERT INTO choices SELECT clicked_at, c.id, false, 'unsubscribe' FROM mail_unsubscribes u JOIN customers c ON lower(c.email) = lower(u.address);

WITH replayed AS (
    UPDATE marketing_consents m SET allowed = coalesce(c.allowed, false), source = c.source, updated_at = c.at
    FROM (SELECT DISTINCT ON (customer_id) * FROM choices ORDER BY customer_id, at DESC) c
    WHERE c.customer_id = m.customer_id AND c.at > m.updated_at RETURNING c.*)
INSERT INTO consent_reviews (customer_id, note) SELECT customer_id, 'the answer given by phone was lost' FROM replayed WHERE allowed IS NULL;
DELETE FROM marketing_consents WHERE customer_id IN (SELECT customer_id FROM erasure_requests WHERE done_on IS NOT NULL);
SQL
