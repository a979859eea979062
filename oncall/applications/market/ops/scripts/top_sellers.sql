SELECT name, sum(quantity * unit_cents) / 100 AS euros FROM order_items JOIN sellers ON id = seller_id GROUP BY name ORDER BY 2 DESC LIMIT 20;
