ALTER TABLE visit_events SET (fillfactor = 45);
