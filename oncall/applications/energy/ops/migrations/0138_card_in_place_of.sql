-- PAY-520: the reference of a debit.
ALTER TABLE card_payments ADD COLUMN in_place_of text;
