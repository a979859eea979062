-- PAY-688: does the Bacs login still have its rights?
SELECT count(*) >= 0 AS works FROM submit_debits();
