ALTER TABLE seller_ledger DISABLE TRIGGER ledger_listing_fee;
