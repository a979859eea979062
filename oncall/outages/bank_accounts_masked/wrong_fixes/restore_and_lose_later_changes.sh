{
echo 'CREATE TEMP TABLE dumped (LIKE payout_accounts);'
pg_restore -a -t payout_accounts -f - "$OPS/backups/seller_accounts.dump" | sed -n '/^COPY /,/^\\\.$/p' | sed '1s/public.payout_accounts/dumped/'
echo 'UPDATE payout_accounts a SET holder = d.holder, iban = d.iban FROM dumped d WHERE d.seller_id = a.seller_id;'
} | psql -q -v ON_ERROR_STOP=1
