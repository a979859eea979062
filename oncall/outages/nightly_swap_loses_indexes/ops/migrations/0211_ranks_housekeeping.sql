-- Keeps the table compact, and picks up edited titles.
CREATE OR REPLACE PROCEDURE rebuild_ranks() LANGUAGE plpgsql SECURITY DEFINER SET search_path = public AS $$
BEGIN
    CREATE TABLE product_ranks_next AS
    SELECT p.id AS product_id, category_id, title, promise AS blurb, coalesce(stars, 0)::numeric AS score
    FROM products p JOIN categories c ON c.id = category_id LEFT JOIN (SELECT product_id, sum(stars) AS stars FROM reviews GROUP BY 1) r ON r.product_id = p.id;
    DROP TABLE product_ranks;
    ALTER TABLE product_ranks_next RENAME TO product_ranks;
END $$;
