SELECT format('%s (%s)', c.oid::regclass, string_agg(quote_ident(attname), ', '))
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
WHERE relkind IN ('r', 'm') AND c.oid >= 16384 AND relpersistence <> 't' AND reltuples > 0 AND attnum > 0 AND NOT attisdropped
  AND NOT EXISTS (SELECT FROM pg_statistic WHERE starelid = c.oid AND staattnum = attnum)
GROUP BY c.oid
