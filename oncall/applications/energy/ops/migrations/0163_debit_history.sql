-- PAY-671
CREATE INDEX CONCURRENTLY ON bacs_submissions (mandate_id, id);
