CREATE TABLE write_offs (id bigserial PRIMARY KEY, provider_ref text NOT NULL, amount_cents int NOT NULL CHECK (amount_cents > 0), reason text NOT NULL);
