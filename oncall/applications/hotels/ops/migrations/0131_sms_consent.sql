ALTER TABLE marketing_consents ADD COLUMN by_sms bool NOT NULL AFTER by_email;
