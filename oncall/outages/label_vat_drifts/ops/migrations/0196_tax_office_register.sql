CREATE TABLE tax_office_register (vat_number text PRIMARY KEY, valid_from date NOT NULL, valid_until date);
COMMENT ON TABLE tax_office_register IS 'As the tax offices publish it, and loaded daily. Where our own records differ, theirs count.';
