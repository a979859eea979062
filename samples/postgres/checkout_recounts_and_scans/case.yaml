format: 1
engine: postgres
access: [readonly, managed]
category: query_logic
difficulty: compound
dataset: shop
ticket: >
  Checkout has been slow since Thursday's release, worst for baskets of best sellers that are paid for with gift
  cards. We can see people giving up at the last step.
fault:
  - sql: |
      CREATE OR REPLACE FUNCTION tally_units() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
          UPDATE units_sold s SET units = (SELECT coalesce(sum(quantity), 0) FROM order_items WHERE product_id = s.product_id)
          WHERE s.product_id IN (OLD.product_id, NEW.product_id);
          RETURN NULL;
      END $$;
      DROP INDEX gift_cards_claim_code_idx
  - session: storefront
    as: app
    copies: 2
    sql: SELECT title FROM products WHERE id = 7
symptom: {kind: slow}
keep:
  sessions: [storefront]
  checks:
    - name: units sold follow lines that are added, changed, moved and removed
      sql: |
        INSERT INTO order_items VALUES (500, 8, 1900, 5, 999), (500, 9, 1900, 2, 999), (501, 9, 1901, 4, 999);
        UPDATE order_items SET quantity = 7 WHERE order_id = 500 AND line_no = 8;
        UPDATE order_items SET product_id = 1902 WHERE order_id = 500 AND line_no = 9;
        DELETE FROM order_items WHERE order_id = 501 AND line_no = 9;
        SELECT count(*) FROM units_sold s
        WHERE product_id BETWEEN 1900 AND 1902
          AND units = (SELECT coalesce(sum(quantity), 0) FROM order_items WHERE product_id = s.product_id)
      rows: [[3]]
