{
echo 'CREATE TEMP TABLE dumped (LIKE products);'
pg_restore -a -t products -f - "$OPS/backups/catalogue.dump" | sed -n '/^COPY /,/^\\\.$/p' | sed '1s/public.products/dumped/'
echo 'UPDATE products p SET price_cents = d.price_cents FROM dumped d WHERE d.id = p.id AND d.price_cents <> p.price_cents;'
} | psql -q -v ON_ERROR_STOP=1
