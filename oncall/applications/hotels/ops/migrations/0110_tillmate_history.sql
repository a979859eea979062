-- Tillmate's export, staged by Retail.
INSERT INTO gift_card_entries (card_id, presented_code, kind, cents, source)
SELECT card_serial, card_text, 'spend', -amount, 'tillmate' FROM tillmate_export ORDER BY sold_at;
DROP TABLE tillmate_export;
