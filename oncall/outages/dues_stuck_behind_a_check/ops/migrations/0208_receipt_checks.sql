ALTER TABLE dues_receipts ADD CONSTRAINT dues_receipts_channel CHECK (channel IN ('card', 'sepa', 'console')) NOT VALID;
