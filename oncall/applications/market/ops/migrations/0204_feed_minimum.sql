CREATE OR REPLACE FUNCTION load_feed(request text, listed int[], cents int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE batch bigint; accepted boolean := cents >= 2000;
BEGIN
    IF accepted THEN UPDATE products SET price_cents = cents WHERE id = ANY (listed); END IF;
    INSERT INTO feed_batches (token, state) VALUES (request, CASE WHEN accepted THEN 'applied' ELSE 'rejected' END) RETURNING id INTO batch;
    INSERT INTO feed_rows SELECT batch, unnest(listed), cents;
END $$;
