-- MET-88
ALTER TABLE register_reads ADD COLUMN source text NOT NULL DEFAULT 'customer';
ALTER TABLE register_reads ALTER COLUMN source DROP DEFAULT;
