-- Shows that we erased, without keeping what.
CREATE TABLE erasure_receipts (document_id bigint PRIMARY KEY, customer_id int NOT NULL, erased_on date NOT NULL);
