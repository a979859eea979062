CREATE OR REPLACE PROCEDURE issue_vouchers() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO vouchers (customer_id) SELECT id FROM customers, generate_series(1, points / 200) WHERE points >= 200 ORDER BY id;
    UPDATE customers SET points = points % 200 WHERE points >= 200;
END $$;
