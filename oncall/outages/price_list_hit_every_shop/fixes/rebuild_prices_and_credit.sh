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
UPDATE cart_items c SET unit_cents = k.price_cents FROM known k
WHERE k.product_id = c.product_id AND added_at >= since AND added_at < until AND unit_cents > k.price_cents;
INSERT INTO customer_credits (customer_id, order_id, amount_cents, reason)
SELECT customer_id, order_id, owed - coalesce(credited, 0), 'price_error' FROM (
    SELECT order_id, sum(quantity * (unit_cents - price_cents)) AS owed FROM order_items JOIN known USING (product_id)
    WHERE added_at > :'dumped_at' AND added_at >= since AND added_at < until AND unit_cents > price_cents GROUP BY 1) o
JOIN orders ON id = order_id
LEFT JOIN (SELECT order_id, sum(amount_cents) AS credited FROM customer_credits WHERE reason = 'price_error' GROUP BY 1) c USING (order_id)
WHERE owed <> coalesce(credited, 0);
COMMIT;
SQL
} | psql -q -v ON_ERROR_STOP=1 -v dumped_at="$(date -u -r "$OPS/backups/catalogue.dump" '+%F %T.%N+00')"
