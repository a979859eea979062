CREATE TABLE payout_holds (seller_id int, reason text, PRIMARY KEY (seller_id, reason));
