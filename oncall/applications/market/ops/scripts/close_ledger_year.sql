-- psql -v last=ID
WITH moved AS (DELETE FROM seller_ledger WHERE id <= :last RETURNING *) INSERT INTO seller_ledger_closed SELECT * FROM moved;
