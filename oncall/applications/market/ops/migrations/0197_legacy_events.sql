ALTER TABLE legacy_events SET (autovacuum_enabled = off);
