format: 2
application: hotels
category: schema_design
difficulty: hard
levers: [joined_evidence, restraint]
access: [readonly, managed]
ticket: >
  From Retail: three customers say that money has gone from gift cards which never left their drawer. The tills show no errors, and Finance says that every
  balance matches its entries. It must be cloned cards. Please put every card that was drawn on like this on the blocklist and give the money back.
fault:
  - traffic: 120
  - shell: mysql < "$OPS/migrations/0148_retail_charset.sql"
  - traffic: 450
  - job: freeze_gift_cards
  - sql: |
      CREATE TEMPORARY TABLE callers AS
      SELECT c.id, ROW_NUMBER() OVER (ORDER BY MIN(e.id), c.id) AS place
      FROM gift_card_entries e JOIN gift_cards c ON c.code = e.presented_code COLLATE utf8mb4_0900_ai_ci JOIN gift_cards taken ON taken.id = e.card_id
      WHERE e.source = 'till' AND e.cents <> 0 AND taken.code = e.presented_code AND HEX(taken.code) <> HEX(e.presented_code) AND c.replaced_by IS NULL AND NOT c.is_frozen GROUP BY c.id;
      SET @card = (SELECT id FROM callers WHERE place = 1);
      CALL replace_gift_card(@card);
      SET @card = (SELECT id FROM callers WHERE place = 4);
      CALL replace_gift_card(@card);
      SET @card = (SELECT id FROM callers WHERE place = 7);
      CALL replace_gift_card(@card);
      SET @card = (SELECT MAX(id) - 1 FROM gift_cards);
      CALL replace_gift_card(@card)
  - traffic: 300
