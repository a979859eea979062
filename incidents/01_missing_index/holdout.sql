SELECT title, price_cents FROM products WHERE barcode = '5000000000066';

SELECT l.id, p.title, l.paid_cents, l.sold_on
FROM sale_lines l JOIN products p ON p.id = l.product_id
WHERE l.receipt_no = 7004127
ORDER BY l.id;

SELECT return_by, refunded_cents FROM returnable_lines WHERE line_id = 16510;
