ALTER TABLE audit_settings ADD COLUMN trial_run bool NOT NULL;
UPDATE audit_settings s JOIN properties p ON p.id = s.property_id SET s.trial_run = p.country IN ('PT', 'IT', 'AT', 'ES');
