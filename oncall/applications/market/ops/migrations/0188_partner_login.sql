GRANT SELECT ON product_ranks TO partner;
GRANT INSERT ON partner_exports TO partner;
GRANT USAGE ON SEQUENCE partner_exports_id_seq TO partner;
