-- A packer takes a trolley of orders.
SELECT id, customer_id, placed_at, shipping_cents FROM orders WHERE state = 'paid' ORDER BY placed_at, id LIMIT 3;

SELECT shipping_cents, count(*) AS waiting FROM orders WHERE state = 'paid' GROUP BY shipping_cents ORDER BY shipping_cents;
