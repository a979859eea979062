-- As on the vendor's delivery note.
INSERT INTO key_cards (id, token, room_id, holder, encoder, card_uid, valid_from)
SELECT 2147483630 + n, CONCAT('wardline-trn-00000', LPAD(n, 2, '0')), 10 + 12 * n, CONCAT('Floor master ', n), 'vendor', CONCAT('04A17C5E9B20', LPAD(n, 2, '0')), '2026-03-09'
FROM numbers WHERE n <= 6;
