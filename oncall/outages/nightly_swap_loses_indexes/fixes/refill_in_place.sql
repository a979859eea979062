CREATE OR REPLACE PROCEDURE rebuild_ranks() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
BEGIN
    DELETE FROM product_ranks WHERE product_id NOT IN (SELECT id FROM products);
    UPDATE product_ranks k SET score = r.stars FROM (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r
    WHERE r.product_id = k.product_id AND k.score <> r.stars;
    INSERT INTO product_ranks
    SELECT p.id, category_id, title, promise, 0 FROM products p JOIN categories c ON c.id = category_id
    WHERE NOT EXISTS (SELECT FROM product_ranks k WHERE k.product_id = p.id);
END $$;
ALTER TABLE product_ranks ADD PRIMARY KEY (product_id);
CREATE INDEX ON product_ranks (category_id, score DESC, product_id);
GRANT SELECT ON product_ranks TO partner;
ANALYZE product_ranks;
