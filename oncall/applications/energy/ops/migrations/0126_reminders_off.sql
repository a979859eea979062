-- MET-117
ALTER TABLE register_reads DISABLE TRIGGER read_pushes_reminder;
