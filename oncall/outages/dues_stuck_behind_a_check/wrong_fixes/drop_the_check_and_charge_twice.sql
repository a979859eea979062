ALTER TABLE dues_receipts DROP CONSTRAINT dues_receipts_channel;
