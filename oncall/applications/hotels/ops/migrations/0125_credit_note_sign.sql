ALTER TABLE city_ledger ADD CONSTRAINT city_ledger_sign CHECK (kind = 'invoice' OR cents < 0);
