-- A wide covering index would be cheaper when it is used, but the optimizer takes it or leaves it by chance.
CREATE INDEX by_date ON account_stays (account_id, left_on);
CREATE INDEX unpaid ON account_stays (is_paid, account_id);
CREATE INDEX by_order ON account_stays (order_ref(6));
CREATE INDEX scores ON guest_reviews (property_id, score);
