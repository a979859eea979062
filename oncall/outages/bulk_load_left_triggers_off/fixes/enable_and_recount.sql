-- Enabling a trigger keeps writers out until the commit, so each recount is exact.
BEGIN;
ALTER TABLE seller_ledger ENABLE TRIGGER ledger_balance;
UPDATE seller_balances b SET balance_cents = l.total
FROM (SELECT seller_id, sum(amount_cents) AS total FROM (TABLE seller_ledger UNION ALL TABLE seller_ledger_closed) e GROUP BY 1) l
WHERE l.seller_id = b.seller_id AND l.total <> b.balance_cents;
COMMIT;
BEGIN;
ALTER TABLE stock_movements ENABLE TRIGGER movement_stock;
UPDATE stock s SET on_hand = m.total FROM (SELECT product_id, sum(change) AS total FROM stock_movements GROUP BY 1) m
WHERE m.product_id = s.product_id AND m.total <> s.on_hand;
COMMIT;
