SELECT c.paperless, count(*) FROM customers c JOIN marketing_consents m ON m.customer_id = c.id WHERE m.allowed GROUP BY 1;
