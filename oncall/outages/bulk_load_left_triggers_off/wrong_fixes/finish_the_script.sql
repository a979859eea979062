-- This also brings back the abolished listing fee, and recounts nothing.
ALTER TABLE seller_ledger ENABLE TRIGGER USER;
ALTER TABLE stock_movements ENABLE TRIGGER USER;
