CREATE TABLE agreement_corrections (id serial PRIMARY KEY, agreement_id bigint NOT NULL, tariff_id int NOT NULL, fixed_until date, reason text NOT NULL, made_on date NOT NULL);
