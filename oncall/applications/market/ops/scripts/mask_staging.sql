-- For staging, after each refresh.
UPDATE payout_accounts SET iban = 'DE' || 10 + seller_id % 89 || '99999999' || lpad((seller_id * 104729)::text, 10, '0');
