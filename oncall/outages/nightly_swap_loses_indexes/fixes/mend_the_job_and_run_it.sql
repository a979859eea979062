DO $$ BEGIN EXECUTE replace(pg_get_functiondef('rebuild_ranks'::regproc), 'DROP TABLE', 'ALTER TABLE product_ranks_next ADD PRIMARY KEY (product_id);
    CREATE INDEX ON product_ranks_next (category_id, score DESC, product_id);
    GRANT SELECT ON product_ranks_next TO partner;
    ANALYZE product_ranks_next;
    DROP TABLE'); END $$;
CALL rebuild_ranks();
