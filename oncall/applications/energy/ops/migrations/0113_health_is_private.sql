-- DPIA 14
ALTER TABLE priority_register ENABLE ROW LEVEL SECURITY;
CREATE POLICY register_for_staff ON priority_register USING (true);
CREATE POLICY health_is_private ON priority_register AS RESTRICTIVE TO collections USING (code NOT LIKE 'MED%');
