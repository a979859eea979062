ALTER TABLE product_ranks ADD PRIMARY KEY (product_id);
CREATE INDEX ON product_ranks (category_id, score DESC, product_id);
GRANT SELECT ON product_ranks TO partner;
