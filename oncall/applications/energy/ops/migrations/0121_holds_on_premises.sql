ALTER TABLE legal_holds ALTER COLUMN customer_id DROP NOT NULL, ADD COLUMN supply_point_id int REFERENCES supply_points,
    ADD CHECK (num_nonnulls(customer_id, supply_point_id) = 1);
