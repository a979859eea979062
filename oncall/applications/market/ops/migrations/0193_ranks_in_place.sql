CREATE OR REPLACE PROCEDURE rebuild_ranks() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
BEGIN
    UPDATE product_ranks k SET score = r.stars FROM (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r
    WHERE r.product_id = k.product_id AND k.score <> r.stars;
END $$;
