ALTER TABLE gift_cards MODIFY code varchar(12) COLLATE utf8mb4_bin NOT NULL;
ALTER TABLE gift_card_blocklist MODIFY code varchar(12) COLLATE utf8mb4_bin NOT NULL;
CREATE TEMPORARY TABLE misplaced AS
WITH RECURSIVE heirs (id, heir) AS (
  SELECT id, id FROM gift_cards WHERE replaced_by IS NULL
  UNION ALL SELECT c.id, h.heir FROM gift_cards c JOIN heirs h ON h.id = c.replaced_by)
SELECT e.id, e.cents, taken.heir AS wrong_card, meant.heir AS right_card
FROM gift_card_entries e JOIN gift_cards c ON c.code = e.presented_code COLLATE utf8mb4_bin JOIN heirs meant ON meant.id = c.id JOIN heirs taken ON taken.id = e.card_id
WHERE e.source = 'till' AND e.kind IN ('spend', 'top_up') AND taken.heir <> meant.heir;
INSERT INTO gift_card_entries (card_id, kind, cents)
SELECT IF(n = 1, wrong_card, right_card), 'correction', IF(n = 1, -cents, cents) FROM misplaced JOIN numbers ON n <= 2 ORDER BY misplaced.id, n;
UPDATE gift_cards SET is_frozen = FALSE
WHERE is_frozen AND code NOT IN (SELECT code FROM gift_card_blocklist) AND id NOT IN (SELECT card_id FROM gift_card_disputes WHERE NOT is_settled);
