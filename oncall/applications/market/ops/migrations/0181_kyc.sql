CREATE TABLE kyc_checks (seller_id int, document text, verdict text NOT NULL, PRIMARY KEY (seller_id, document));
