ALTER TABLE account_changes ADD COLUMN tested_at timestamptz;
CREATE INDEX account_changes_untested ON account_changes (seller_id) WHERE tested_at IS NULL;
