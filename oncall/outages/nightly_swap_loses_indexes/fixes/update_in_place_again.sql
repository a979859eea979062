CREATE OR REPLACE PROCEDURE rebuild_ranks() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
BEGIN
    UPDATE product_ranks k SET score = r.stars FROM (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r
    WHERE r.product_id = k.product_id AND k.score <> r.stars;
END $$;
ALTER TABLE product_ranks ADD PRIMARY KEY (product_id),
    ALTER category_id SET NOT NULL, ALTER title SET NOT NULL, ALTER blurb SET NOT NULL, ALTER score SET NOT NULL;
CREATE INDEX ON product_ranks (category_id, score DESC, product_id);
GRANT SELECT ON product_ranks TO partner;
ANALYZE product_ranks;
