-- Vouchers are looked up, and a balance is added up without visiting a page for each entry.
CREATE INDEX CONCURRENTLY ON prepay_ledger (upper(voucher)) WHERE upper(voucher) IS NOT NULL;
CREATE INDEX CONCURRENTLY ON prepay_ledger (meter_id) INCLUDE (pence);
CREATE INDEX CONCURRENTLY ON power_samples (meter_id, day) INCLUDE (watts);
