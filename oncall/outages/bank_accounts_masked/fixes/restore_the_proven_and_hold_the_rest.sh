set -e
rows() { pg_restore -a -t "$1" -f - "$OPS/backups/seller_accounts.dump" | sed -n '/^COPY /,/^\\\.$/p' | sed "1s/public.$1/dumped_$1/"; }
{
echo 'CREATE TEMP TABLE dumped_payout_accounts (LIKE payout_accounts); CREATE TEMP TABLE dumped_account_changes (LIKE account_changes);'
rows payout_accounts
rows account_changes
echo 'CREATE TEMP TABLE deposits (line serial, data jsonb); COPY deposits (data) FROM STDIN;'
cut -d' ' -f3- "$OPS/logs/sent/test_deposits.log"
cat <<'SQL'
\.
BEGIN;
LOCK payout_accounts IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMP TABLE proven AS
SELECT a.seller_id, CASE
    WHEN c.id IS NULL OR c.id IN (SELECT id FROM dumped_account_changes) THEN d.iban
    WHEN c.tested_at IS NOT NULL THEN (SELECT data->>'iban' FROM deposits WHERE (data->>'seller_id')::int = a.seller_id ORDER BY line DESC LIMIT 1) END AS iban
FROM payout_accounts a JOIN dumped_payout_accounts d USING (seller_id)
LEFT JOIN (SELECT DISTINCT ON (seller_id) * FROM account_changes WHERE field = 'iban' AND outcome = 'applied' ORDER BY seller_id, id DESC) c USING (seller_id)
WHERE substr(a.iban, 5, 8) = '99999999'
   -- A number that was last entered before a masked one was masked too, whatever it looks like now.
   OR coalesce(c.id, 0) < (SELECT max(id) FROM account_changes JOIN payout_accounts USING (seller_id) WHERE field = 'iban' AND outcome = 'applied' AND substr(iban, 5, 8) = '99999999');
UPDATE payout_accounts a SET iban = p.iban FROM proven p WHERE p.seller_id = a.seller_id AND p.iban IS NOT NULL;
INSERT INTO payout_holds SELECT seller_id, 'account_unknown' FROM proven WHERE iban IS NULL;
COMMIT;
SQL
} | psql -q -v ON_ERROR_STOP=1
