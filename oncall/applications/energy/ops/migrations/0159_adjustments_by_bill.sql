CREATE INDEX CONCURRENTLY ON bill_adjustments (bill_id);
