-- The keys of earlier years.
INSERT INTO key_cards (token, room_id, holder, encoder, card_uid, valid_from, status)
SELECT LEFT(SHA2(CONCAT('key', k.n), 256), 20), 1 + k.n * 7 % 240, CONCAT(g.last_name, ', ', g.first_name),
       CONCAT(ELT(1 + k.n % 3, 'front-desk-', 'kiosk-', 'back-office-'), 1 + k.n % 24), UPPER(LEFT(SHA2(CONCAT('uid', k.n), 256), 14)),
       '2019-04-01' + INTERVAL k.n DIV 50 DAY, 'expired'
FROM (SELECT 2500 + (a.n - 1) * 4000 + b.n AS n FROM numbers a JOIN numbers b ON a.n <= 28) k JOIN guests g ON g.id = 1 + k.n * 7 % 2000 ORDER BY k.n;
INSERT INTO security_exports (up_to, cards) SELECT MAX(id), COUNT(*) FROM key_cards WHERE status = 'expired';
ANALYZE TABLE key_cards;
