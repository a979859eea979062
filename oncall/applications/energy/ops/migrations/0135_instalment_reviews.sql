CREATE TABLE instalment_reviews (
    bill_id bigint PRIMARY KEY REFERENCES bills, monthly_pence int NOT NULL,
    state text NOT NULL CHECK (state IN ('proposed', 'accepted', 'withdrawn')), accepted_on date);
