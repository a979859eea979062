BEGIN;
SELECT left_cents FROM gift_cards WHERE claim_code = 'GC-100707';
SELECT left_cents FROM gift_cards WHERE claim_code = 'GC-233014';
INSERT INTO orders VALUES (40002, 7301, 'paid', '2025-06-12 10:00', 0);
INSERT INTO order_items SELECT 40002, id, id, 1, price_cents FROM products WHERE id BETWEEN 9 AND 16;
UPDATE gift_cards SET left_cents = 0 WHERE claim_code IN ('GC-100707', 'GC-233014');
SELECT product_id, units FROM units_sold WHERE product_id BETWEEN 9 AND 16 ORDER BY product_id;
ROLLBACK;
