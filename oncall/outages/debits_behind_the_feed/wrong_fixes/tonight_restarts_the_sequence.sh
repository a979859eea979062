psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE TEMPORARY TABLE statement (line int, origin text, bacs_ref text, pounds numeric, status text);
\copy statement FROM '$OPS/bank/statement_1028.csv' CSV HEADER
CREATE TEMPORARY TABLE recorded AS
SELECT s.id, s.reference, t.line FROM bacs_submissions s JOIN mandates m ON m.id = s.mandate_id
LEFT JOIN statement t ON t.origin = 'FEED' AND (t.bacs_ref, t.pounds * 100) = (m.bacs_ref, s.pence);
DELETE FROM recorded WHERE line IS NULL AND id > (SELECT min(id) FROM recorded WHERE line IS NOT NULL);
ANALYZE recorded;

BEGIN;
SELECT setval('debit_queue_id_seq', position) FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
ALTER SEQUENCE debit_queue_id_seq CACHE 1;
CREATE TEMPORARY TABLE missed AS
SELECT d.*, m.bacs_ref, m.cancelled_at FROM (TABLE debit_queue UNION ALL TABLE debit_archive) d JOIN mandates m ON m.id = d.mandate_id
WHERE NOT d.withdrawn AND NOT EXISTS (SELECT FROM recorded s WHERE s.reference = d.reference);
WITH collected AS (
    DELETE FROM missed USING (SELECT DISTINCT ON (bacs_ref, pounds) * FROM statement ORDER BY bacs_ref, pounds, line DESC) s
    WHERE s.status = 'ACCEPTED' AND (s.bacs_ref, s.pounds * 100) = (missed.bacs_ref, missed.pence) RETURNING missed.*)
INSERT INTO bacs_submissions (reference, mandate_id, pence, channel) SELECT reference, mandate_id, pence, 'portal' FROM collected ORDER BY raised_at;
DELETE FROM missed WHERE cancelled_at IS NOT NULL OR reference IN (SELECT in_place_of FROM card_payments WHERE state = 'captured');
DELETE FROM debit_queue WHERE reference IN (SELECT reference FROM missed);
DELETE FROM debit_archive WHERE reference IN (SELECT reference FROM missed);
INSERT INTO debit_queue (reference, mandate_id, pence, raised_at) SELECT reference, mandate_id, pence, raised_at FROM missed ORDER BY raised_at;
COMMIT;
SQL
