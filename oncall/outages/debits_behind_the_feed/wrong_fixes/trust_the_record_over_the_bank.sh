psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE OR REPLACE PROCEDURE archive_debits() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp AS '
BEGIN
    WITH moved AS (DELETE FROM debit_queue WHERE id <= (SELECT position FROM feed_offsets WHERE consumer = ''bacs'') RETURNING *)
    INSERT INTO debit_archive SELECT * FROM moved;
    ANALYZE debit_archive;
END';
CREATE TEMPORARY TABLE statement (line int, origin text, bacs_ref text, pounds numeric, status text);
\copy statement FROM '$OPS/bank/statement_1028.csv' CSV HEADER

BEGIN;
SELECT setval('debit_queue_id_seq', position) FROM feed_offsets WHERE consumer = 'bacs' FOR UPDATE;
ALTER SEQUENCE debit_queue_id_seq CACHE 1;
CREATE TEMPORARY TABLE missed AS
SELECT d.*, m.bacs_ref, m.cancelled_at FROM (TABLE debit_queue UNION ALL TABLE debit_archive) d JOIN mandates m ON m.id = d.mandate_id
WHERE NOT d.withdrawn AND NOT EXISTS (SELECT FROM bacs_submissions s WHERE s.reference = d.reference);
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
