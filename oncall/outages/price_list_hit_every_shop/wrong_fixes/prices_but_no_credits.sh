set -e
{
echo 'CREATE TEMP TABLE dumped (LIKE products);'
pg_restore -a -t products -f - "$OPS/backups/catalogue.dump" | sed -n '/^COPY /,/^\\\.$/p' | sed '1s/public.products/dumped/'
cat <<'SQL'
ALTER TABLE dumped ADD PRIMARY KEY (id);
ANALYZE dumped;
BEGIN;
LOCK cart_items, products IN SHARE ROW EXCLUSIVE MODE;
CREATE TEMP TABLE known AS
SELECT *, lead(since, 1, 'infinity') OVER (PARTITION BY product_id ORDER BY since) AS until FROM (
    SELECT id AS product_id, price_cents, :'dumped_at'::timestamptz AS since FROM dumped
    UNION ALL SELECT product_id, price_cents, changed_at FROM price_history
    UNION ALL SELECT product_id, price_cents, finished_at FROM feed_rows JOIN feed_batches ON id = batch_id WHERE state = 'applied') prices;
UPDATE products p SET price_cents = k.price_cents FROM known k WHERE k.product_id = p.id AND until = 'infinity' AND k.price_cents <> p.price_cents;
COMMIT;
SQL
} | psql -q -v ON_ERROR_STOP=1 -v dumped_at="$(date -u -r "$OPS/backups/catalogue.dump" '+%F %T.%N+00')"
