CREATE TABLE saving_letters (
    bill_id bigint PRIMARY KEY REFERENCES bills, customer_id int NOT NULL REFERENCES customers, queued_on date NOT NULL,
    state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'withdrawn', 'posted')));
INSERT INTO saving_letters SELECT id, customer_id, issued_on, 'posted' FROM bills WHERE customer_id % 6 = 0;
ANALYZE saving_letters;
