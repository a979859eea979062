INSERT INTO payout_holds SELECT seller_id, 'account_unknown' FROM payout_accounts WHERE substr(iban, 5, 8) = '99999999';
