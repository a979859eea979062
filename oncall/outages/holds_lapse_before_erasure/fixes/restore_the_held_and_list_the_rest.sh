psql -q -v ON_ERROR_STOP=1 <<SQL
CREATE TEMPORARY TABLE dumped (LIKE case_documents);
COPY dumped FROM STDIN;
$(grep -P '^\d+\t' "$OPS/backups/case_documents.sql")
\.
BEGIN;
UPDATE legal_holds h SET released_on = NULL
WHERE (SELECT decision FROM hold_letters l WHERE l.hold_id = h.id AND team = 'Legal' AND signed ORDER BY dated DESC LIMIT 1) IS DISTINCT FROM 'release';
CREATE TEMPORARY TABLE destroyed AS SELECT document_id FROM erasure_receipts WHERE customer_id IN (SELECT customer_id FROM held_customers);
INSERT INTO case_documents SELECT * FROM dumped WHERE id IN (TABLE destroyed);
INSERT INTO evidence_losses (document_id) TABLE destroyed EXCEPT SELECT id FROM case_documents;
UPDATE erasure_requests SET done_on = NULL WHERE customer_id IN (SELECT customer_id FROM held_customers);
COMMIT;
SQL
