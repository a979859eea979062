CREATE TABLE consent_reviews (customer_id int PRIMARY KEY REFERENCES customers, note text);
